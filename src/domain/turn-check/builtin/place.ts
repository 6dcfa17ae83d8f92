import type { Choice } from '../questions';
import type { Wanted } from './ask';
import { findAsks, type WeighedAsk } from './asks';
import { nearness, type Sentence, toSentences } from './sentences';
import { readSituation } from './situation';

/** For a text known to be a wait: is a typed reply enough, or must the person go and do something? */
export function placeWait(text: string): Choice {
  const sentences = toSentences(text);
  if (sentences.length === 0) return { choice: 'decision', confidence: 0 };
  const situation = readSituation(sentences);
  const asks = findAsks(withoutOptionLines(sentences), situation);
  const decision = support(asks, 'decision');
  const act = Math.max(support(asks, 'act'), situation.obstacle * 0.75);
  if (Math.max(act, decision) < 0.2) {
    const isAsked = asks.length > 0 || sentences.some((sentence) => sentence.isQuestion);
    return { choice: 'decision', confidence: isAsked ? 0.7 : 0.5 };
  }
  const confidence = Math.min(0.95, 0.66 + 0.3 * Math.abs(act - decision));
  return { choice: act > decision ? 'act' : 'decision', confidence: Math.round(confidence * 100) / 100 };
}

/** A form is a question and then its options, often without bullets. "Run the migration" there is a choice. */
function withoutOptionLines(sentences: Sentence[]): Sentence[] {
  const [first] = sentences;
  const isForm = first?.isQuestion && sentences.every(({ next }) => next !== 'code');
  return isForm ? sentences.filter((sentence) => sentence.isQuestion) : sentences;
}

/** Where a message asks for both, the later ask counts for more, unless the earlier one is required. */
function support(asks: WeighedAsk[], need: Wanted): number {
  const weights = asks
    .filter((ask) => ask.need === need)
    .map((ask) => (ask.isRequired ? ask.weight + 0.4 : ask.weight * nearness(ask.sentence, 12)));
  const [first = 0, second = 0] = weights.toSorted((a, b) => b - a);
  return first + 0.2 * second;
}
