import type { AskInText } from './ask';
import { phrases } from './phrases';
import { readQuestion, readsAsQuestion } from './questions';
import { readRequest } from './requests';
import { nearness, type Sentence } from './sentences';
import type { Situation } from './situation';
import { I_WILL, ONCE } from './words';

export interface WeighedAsk extends AskInText {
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

/** A list that ends in "Which do you prefer?" holds choices, even where they read as commands. */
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
