import { type Block, toBlocks } from './blocks';
import { toClauses, withoutMarkup } from './normalise';

export interface Sentence {
  /** As `toClauses` gives it. Code is the word "snippet", an address "url" and a quotation "quote". */
  text: string;
  kind: Block['kind'];
  isQuestion: boolean;
  heading: string;
  /** For a list item, the sentence or heading that introduces the list. */
  lead: string;
  /** What comes straight after it: more of its own line, a block, or nothing. */
  next: Block['kind'] | 'sentence' | 'end';
  /** How much the message says after it, in sentences of prose. */
  distance: number;
}

const MAX_BLOCKS = 70;
const MAX_SENTENCES = 70;
const MAX_SENTENCE_CHARS = 500;
const SENTENCE_BREAK = /(?<=[.!?…]\)?) (?![a-z])|(?<=\?) /;
/** A list or code block belongs to the sentence before it, so it adds little distance from the end. */
const LENGTH: Record<Block['kind'], number> = { text: 1, heading: 1, item: 0.25, code: 0.25, aside: 0.5 };

export function toSentences(message: string): Sentence[] {
  const blocks = toBlocks(message).slice(-MAX_BLOCKS);
  const sentences: Sentence[] = [];
  let heading = '';
  let lead = '';
  let position = 0;
  for (const [index, { kind, text: line }] of blocks.entries()) {
    const parts = splitLine(line);
    if (parts.length === 0) position += LENGTH[kind];
    for (const [place, part] of parts.entries()) {
      const text = toClauses(part);
      const next = place < parts.length - 1 ? 'sentence' : (blocks[index + 1]?.kind ?? 'end');
      const isQuestion = /\?[!)]{0,2}(?: \([^()]{0,120}\)?)?$/.test(part);
      position += LENGTH[kind];
      sentences.push({ text, kind, isQuestion, heading, lead: kind === 'item' ? lead : '', next, distance: position });
      if (kind === 'heading') heading = text;
      if (kind !== 'item') lead = text;
    }
  }
  return sentences.slice(-MAX_SENTENCES).map((sentence) => ({ ...sentence, distance: position - sentence.distance }));
}

/** 1 for the closing sentences, falling to a half at `reach` sentences before those. */
export function nearness({ distance }: Sentence, reach: number): number {
  return 1 / (1 + (Math.max(0, distance - 1) / reach) ** 2);
}

function splitLine(line: string): string[] {
  return withoutMarkup(line)
    .split(SENTENCE_BREAK)
    .slice(-MAX_SENTENCES)
    .filter((part) => /[a-zA-Z\u00c0-\u1fff\u3040-\ud7ff]/.test(part))
    .map((part) => part.slice(-MAX_SENTENCE_CHARS));
}

/** The strongest cue, and a little more for a second one. Many weak cues never add up to a strong one. */
export function combine(weights: number[]): number {
  const [first = 0, second = 0] = weights.toSorted((a, b) => b - a);
  return first + (1 - first) * second * 0.35;
}

/** What is stated, not asked, within `reach` sentences of the end. */
export function closingStatements(sentences: Sentence[], reach: number): Sentence[] {
  return sentences.filter(({ distance, isQuestion }) => distance <= reach && !isQuestion);
}
