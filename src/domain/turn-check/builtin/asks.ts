import type { Choice } from '../questions';
import type { AskInText, Wanted } from './instructions';
import { phrases } from './phrases';
import { readQuestion, readsAsQuestion } from './questions';
import { readRequest } from './requests';
import { nearness, type Sentence, toSentences } from './sentences';
import { readSituation, type Situation } from './situation';
import { I_WILL, ONCE } from './words';

interface WeighedAsk extends AskInText {
  /** The ask's strength, reduced by its distance from the end. */
  weight: number;
  sentence: Sentence;
}

const resumes = phrases(`
  ${ONCE} ... ${I_WILL}|^then ${I_WILL}|${I_WILL} ... ${ONCE}|(?:am|is) waiting|i will (?:wait|be watching|watch)
  ^i will (?:take it from|carry on|continue|pick (?:it )?up from)
  (?:that|this|output|it) will (?:tell|show|let|give|help) (?:me|us)
`);

export function findAsks(sentences: Sentence[], situation: Situation): WeighedAsk[] {
  const resumption = situation.isRunning ? undefined : sentences.findLast(({ text }) => resumes(text));
  const asks: WeighedAsk[] = [];
  let inOptions = false;
  for (const [index, sentence] of sentences.entries()) {
    const isQuestion = readsAsQuestion(sentence);
    if (sentence.kind !== 'item') inOptions = isQuestion;
    if (!isQuestion && (inOptions || isOption(sentences, index))) continue;
    const following = sentences[index + 1]?.text ?? '';
    const ask = isQuestion ? readQuestion(sentence, following, situation) : readRequest(sentence, situation);
    if (!ask) continue;
    const strength = isAwaited(ask, sentence, resumption) ? Math.max(ask.strength, 0.8) : ask.strength;
    asks.push({ ...ask, weight: strength * nearness(sentence, ask.reach), sentence });
  }
  return asks;
}

/** A list that ends in "Which do you prefer?" lists choices, even where they read as commands. */
function isOption(sentences: Sentence[], index: number): boolean {
  if (sentences[index]?.kind !== 'item') return false;
  const after = sentences.slice(index).find(({ kind }) => kind !== 'item');
  return after?.isQuestion === true && after.text.startsWith('which ');
}

/** "Restart it. Once that is done, I will retry": if nothing runs, the agent waits for that step. */
function isAwaited(ask: AskInText, sentence: Sentence, resumption: Sentence | undefined): boolean {
  if (!resumption || ask.need !== 'act') return false;
  const gap = sentence.distance - resumption.distance;
  return gap > 0 && gap <= (sentence.kind === 'item' ? 1.5 : 3);
}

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
