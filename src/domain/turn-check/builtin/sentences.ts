/** A line of prose, or the place where code, a table or a quotation stood. */
export interface Block {
  kind: 'text' | 'item' | 'heading' | 'code' | 'aside';
  text: string;
}

const TAIL_CHARS = 12_000;
const FENCE = /^(?:[-*] |\d{1,2}\. )?(`{3,40}|~{3,40})([^`]*)$/;
const MARKER = /^(?:[-*+•◦▪]|\(?\d{1,2}[.)]|\(?[a-eA-E]\))\s+(?:\[[ xX]\]\s+)?/;
const HEADING = /^#{1,6}\s+|^\*\*[^*]{1,60}[^*.?!]\*\*:?$/;
/** Horizontal rules, and directives that clients append. */
const NOT_PROSE = /^(?:[-*_=─━`]{3}[-*_=─━` ]*$|::[a-z-]{1,40}\{|<\/?[a-z][\w-]{0,40}>|co-authored-by:|🤖)/i;
const ASIDE = /^(?:[|│┌├└╭╰]|>(?! ?(?:\*\*|\[!|⚠)))/;
const STATUS_ROW = /^\|([^|]{1,80})(?:\|[^|]{0,200}){0,3}?\|[^\w|]{0,8}(running|queued)\b/i;
const REFERENCES = /^[#* ]{0,8}(?:sources|references|citations)[*: ]{0,4}$/i;

export function toBlocks(message: string): Block[] {
  const lines = message
    .slice(-TAIL_CHARS)
    .split(/\r\n?|\n/)
    .map((line) => line.trim());
  const blocks: Block[] = [];
  let fence = fenceOpenAtStart(lines);
  let inReferences = false;
  for (const line of lines) {
    const [, marks, info] = FENCE.exec(line) ?? [];
    if (fence) {
      if (marks?.startsWith(fence) && !info) fence = undefined;
    } else if (marks) {
      fence = marks;
      blocks.push({ kind: 'code', text: '' });
    } else if (line && !NOT_PROSE.test(line)) {
      inReferences = REFERENCES.test(line) || (inReferences && MARKER.test(line));
      const block = toBlock(line);
      if (!inReferences && !(block.kind === 'aside' && blocks.at(-1)?.kind === 'aside')) blocks.push(block);
    }
  }
  return blocks;
}

/** A cut can fall inside a code block. Its closing fence then has no partner. */
function fenceOpenAtStart(lines: string[]): string | undefined {
  const fences = lines.map((line) => FENCE.exec(line));
  const at = fences.findIndex(Boolean);
  const [, marks, info] = fences[at] ?? [];
  const looksLikeAnOpening = info || lines[at - 1] === '' || lines[at - 1]?.endsWith(':');
  return !looksLikeAnOpening && fences.filter(Boolean).length % 2 === 1 ? marks : undefined;
}

function toBlock(line: string): Block {
  // Tables are ignored, except for a row with a job's state: "| e2e | running |" reads as "e2e is running".
  const [, job, state] = line.startsWith('|') ? (STATUS_ROW.exec(line) ?? []) : [];
  if (state) return { kind: 'item', text: `${job} is ${state.toLowerCase()}` };
  if (ASIDE.test(line)) return { kind: 'aside', text: '' };
  if (HEADING.test(line)) return { kind: 'heading', text: line.replace(/^#+\s+/, '') };
  if (MARKER.test(line)) return { kind: 'item', text: line.replace(MARKER, '') };
  return { kind: 'text', text: line };
}

const CONTRACTION =
  /\b(?:can't|can not|won't|let's|lmk)\b|(?:n't|'ll|'re|'ve|'m|'d)\b|(?<=\b(?:it|that|what|t?here|who|everything|nothing|one))'s\b/g;
const SPELLED_OUT: Record<string, string> = {
  "can't": 'cannot',
  'can not': 'cannot',
  "won't": 'will not',
  "let's": 'let us',
  lmk: 'let me know',
  "n't": ' not',
  "'ll": ' will',
  "'re": ' are',
  "'ve": ' have',
  "'m": ' am',
  "'d": ' would',
  "'s": ' is',
};
const CLAUSE_BREAK = /[;:] | ?[—→] ?| – | --? |, (?=(?:then|so|but|please|and then) )/;
/** In "I will merge, then run the tests", the second verb is the agent's too, and no command. */
const CARRIED_SUBJECT = /, (?:and )?then(?! (?:i|we|you|the|it|tell me|let me)\b)(?<=\bi will [^;:—]{1,220})/g;
/** "Once it is up, …", "To finish, …", "Sam, …": what follows the comma is a clause of its own. */
const FRONTED =
  /^((?:once|when|whenever|after|if|to|before|while|since|because|as|for|in|on|from|with|until) [^,]{1,140}|[a-z]{2,14}), /;
const OPENERS =
  /^(?:(?:and|but|so|or|now|just|also|then|first|next|finally|simply|okay|ok|meanwhile|currently|fully),? (?!i |we )){1,3}/;

/** Strips markup, and replaces each code span, URL and quotation with one word so that it matches no rule. */
function withoutMarkup(line: string): string {
  let text = line.replaceAll('‘', "'").replaceAll('’', "'").replaceAll('？', '? ');
  // Each test spares a fresh process the compiling of a pattern that most lines do not need.
  if (text.includes('`')) text = text.replace(/``[^`].{0,300}?``|`[^`]{1,300}`/g, 'SNIPPET');
  if (text.includes('](')) text = text.replace(/\[([^[\]]{0,200})\]\([^()]{0,400}\)/g, '$1');
  if (text.includes('://')) text = text.replace(/\bhttps?:\/\/\S{0,400}[^\s.,;:!?)*]/g, 'URL');
  if (text.includes('"') || text.includes('“'))
    text = text.replace(/["“][^"“”]{1,300}["”]/g, (quote) => ('.!'.includes(quote.at(-2) ?? ' ') ? 'QUOTE.' : 'QUOTE'));
  if (text.includes("?'")) text = text.replace(/(?<![\w'])'[^']{1,200}\?'/g, 'QUOTE');
  return text
    .replace(/\b(e\.g|i\.e|vs|etc|approx)\.(?! [A-Z])/g, '$1')
    .replace(/[*_]|[^ -~\u00c0-\u1fff—–→…\u3040-\ud7ff]/g, (mark) => (mark === '*' ? '' : ' '))
    .replace(/ {2,}/g, ' ')
    .trim();
}

/** Lower case with contractions spelled out, one clause a line, and no final punctuation. */
function toClauses(sentence: string): string {
  return sentence
    .toLowerCase()
    .replace(CONTRACTION, (short) => SPELLED_OUT[short] ?? short)
    .replace(/^\(|[.!?:…) ]{1,8}$/g, '')
    .replace(CARRIED_SUBJECT, '$& i will')
    .split(CLAUSE_BREAK)
    .flatMap((clause) => clause.replace(OPENERS, '').replace(FRONTED, '$1\n').split('\n'))
    .map((clause) => clause.replace(OPENERS, ''))
    .join('\n');
}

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
