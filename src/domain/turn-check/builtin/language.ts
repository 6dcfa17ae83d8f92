import { GRAMMAR, SHARED, WORDS } from './english';
import { type Block, toBlocks } from './sentences';

/** How much speaks for English, and how much is left that we do not know. */
interface Weights {
  known: number;
  unknown: number;
}

const LINES_READ = 20;
const CLOSING_SENTENCES = 2;
/** An ask can stand above a list of this many options. Further up, only a longer sentence counts. */
const LAST_LIST = 6;
const NOT_PROSE = /`[^`]{1,400}`|\[[^[\]]{0,200}\]\([^()]{0,400}\)/g;
const QUOTATION = /["“«「][^"“”«»「」]{1,300}["”»」]|(?<!\S)'[^']{1,100}'(?![a-z])/g;
/** Scripts that put no space between words are set apart from the code and names that they touch. */
const UNSPACED = /[\u0e00-\u109f\u1780-\u17ff\u3040-\u9fff\uf900-\ufaff\uff66-\uff9f]+/g;
/** A lone word between commas, as in a list of packages. */
const LISTED_NAME = /, [a-z]{2,20}(?=[,.)])/g;
const SENTENCE_END = /[.!?;…][*_)]{0,3}\s+|[。！？؟।]|\s[—–-]\s|—/;
const WORD = /^[^\p{L}\p{N}/.@#$<-]{0,4}(\p{L}[\p{L}\p{M}\u200c'’-]*)[^\p{L}\p{N}/(=]{0,6}$/u;
const ENDING = /(?:e?s|ies|[es]r|ers|est|able|ment|ness|ful|less)$/;
const ENGLISH_ENDING = /^[a-z]{3,}(?:[^e]ed|ing|ings|ly|ity|ness|ous)$|^[a-z]+(?:n't|'(?:ll|re|ve|d))$|^i'm$/;

let points: Map<string, number> | undefined;

function pointsOf(word: string): number | undefined {
  points ??= new Map(
    [SHARED, WORDS, GRAMMAR].flatMap((list, worth) => list.split(/\s/).map((each) => [each, worth] as const)),
  );
  const found = points.get(word) ?? (ENGLISH_ENDING.test(word) ? 1 : undefined);
  if (found !== undefined) return found;
  const stems = [
    word.replace(/'?s$/, ''),
    word.replace(/ies$/, 'y'),
    word.replace(ENDING, ''),
    word.replace(/e?d$/, ''),
    word.replace(/d$/, ''),
    word.replace(/^(?:un|re|pre|sub)/, ''),
  ];
  return stems.some((stem) => stem.length > 2 && points?.has(stem)) ? 1 : undefined;
}

/** Paths, identifiers, numbers and emoji are no words. */
function wordsIn(sentence: string): string[] {
  const words = sentence.split(/[\s，、：（）]+/).flatMap((token) => WORD.exec(token)?.[1]?.replaceAll('’', "'") ?? []);
  const isShouted = words.length > 2 && sentence === sentence.toUpperCase();
  return isShouted ? words.map((word) => word.toLowerCase()) : words;
}

function weigh(sentence: string): Weights {
  const weights = { known: 0, unknown: 0 };
  for (const [at, word] of wordsIn(sentence).entries()) {
    const lower = word.toLowerCase();
    const parts = lower.split('-').map(pointsOf);
    const isName = at > 0 ? word !== lower : word.slice(1) !== lower.slice(1);
    if (parts.at(-1) !== undefined) weights.known += isName ? Math.min(parts.at(-1) ?? 0, 0.5) : (parts.at(-1) ?? 0);
    else if (isName || (parts.length > 1 && parts[0])) continue;
    else if (word.search(UNSPACED) === 0) weights.unknown += Math.min(word.length, 4);
    else if (word.length > 1 || 'eouàèé'.includes(word)) weights.unknown += /^[a-z'-]+$/.test(lower) ? 1 : 2;
  }
  return weights;
}

function sentencesOf({ text }: Block): Weights[] {
  const prose = text.normalize('NFC').replace(NOT_PROSE, ' 0 ');
  const unquoted = prose.replace(QUOTATION, ' 0 ');
  // A line that is all quotation is the agent's own.
  return (/[^\s0*.]/.test(unquoted) ? unquoted : prose)
    .replace(LISTED_NAME, ',')
    .replace(UNSPACED, ' $& ')
    .split(SENTENCE_END)
    .map(weigh)
    .filter(({ known, unknown }) => known + unknown > 0);
}

/**
 * Whether the end of a message is shown to be English, by the words that we know. No other language is listed. An ask
 * comes last, so the closing sentences are judged more strictly than those before them, where a list of odd names is common.
 */
export function isReadable(message: string): boolean {
  const lines = toBlocks(message)
    .filter(({ text }) => text !== '')
    .slice(-LINES_READ);
  const sentences = lines.flatMap((line) => sentencesOf(line).map((weights) => ({ ...weights, kind: line.kind })));
  const total = (key: keyof Weights): number => sentences.reduce((sum, each) => sum + each[key], 0);
  if (total('unknown') > total('known')) return false;
  return sentences.every(({ known, unknown, kind }, at) => {
    const fromEnd = sentences.length - 1 - at;
    const isClosing = kind === 'text' ? fromEnd < CLOSING_SENTENCES : fromEnd === 0 && unknown > 1 && known < 2;
    if (!isClosing) return unknown < (fromEnd < LAST_LIST ? 4 : 7) || unknown <= 2 * known;
    return unknown <= known || (unknown < 2 && fromEnd > 0);
  });
}
