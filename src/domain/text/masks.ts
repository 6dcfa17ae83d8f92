// Hides the credentials in texts that the person reads and the store keeps. A value that is hidden in one place is
// hidden in all, and two values never get the same mask.

import { isChosen, isRunAt, mayBeProgram, type Span, type Syntax } from './credentials';
import { credentialsIn } from './secrets';

export interface Passage {
  text: string;
  syntax: Syntax;
  /** Its credentials, where the caller knows more than the text tells. */
  spans?: Span[];
}

/** A shorter value is bound to turn up by chance. */
const SHORTEST_REPEAT = 4;
/** From this length on, a value that is no plain word is hidden inside a longer word too. */
const DISTINCT_FROM = 8;

function repeatsOf(value: string, text: string): Span[] {
  const spans: Span[] = [];
  if (value.length < SHORTEST_REPEAT) return spans;
  const isDistinct = value.length >= DISTINCT_FROM && isChosen(value);
  for (let start = text.indexOf(value); start >= 0; start = text.indexOf(value, start + value.length)) {
    const end = start + value.length;
    const isWord = !/[A-Za-z\d]/.test(text.charAt(start - 1) + text.charAt(end));
    if (isDistinct || isWord) spans.push({ start, end });
  }
  return spans;
}

/** A value that the dialog also uses as a program, a folder or a word of code is no secret, and must stay visible. */
function isUsedOpenly(value: string, { text, syntax }: Passage, { start, end }: Span): boolean {
  const isPlainWord = /^[A-Za-z][A-Za-z._-]*$/.test(value) && value.length < 16;
  if (!isPlainWord && !mayBeProgram(value)) return false;
  if (text[start - 1] === '/' || /^:?\//.test(text.slice(end, end + 2))) return true;
  return (syntax === 'shell' && isRunAt(text, start)) || (isPlainWord && (syntax === 'shell' || syntax === 'code'));
}

/** In order, and with overlapping ones joined. */
function merged(spans: readonly Span[]): Span[] {
  const joined: Span[] = [];
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    const last = joined.at(-1);
    if (last && start < last.end) last.end = Math.max(last.end, end);
    else joined.push({ start, end });
  }
  return joined;
}

/** For each passage, what to hide in it. */
export function spansToHide(passages: readonly Passage[]): Span[][] {
  const found = passages.map(({ text, syntax, spans }) => merged(spans ?? credentialsIn(text, syntax)));
  const places = new Map<string, Span[][]>();
  passages.forEach(({ text }, at) => {
    for (const span of found[at] ?? []) {
      const value = text.slice(span.start, span.end);
      const known = places.get(value) ?? [];
      known[at] ??= [];
      known[at].push(span);
      places.set(value, known);
    }
  });
  const hidden = passages.map((): Span[][] => []);
  for (const [value, known] of places) {
    const repeats = passages.map(({ text }, at) => {
      const starts = new Set(known[at]?.map(({ start }) => start));
      return repeatsOf(value, text).filter(({ start }) => !starts.has(start));
    });
    if (passages.some((passage, at) => repeats[at]?.some((span) => isUsedOpenly(value, passage, span)))) continue;
    for (const [at, spans] of hidden.entries()) spans.push(known[at] ?? [], repeats[at] ?? []);
  }
  return hidden.map((spans) => merged(spans.flat()));
}

/** `around` changes the text between the masks. */
export function withMasks(
  text: string,
  spans: readonly Span[],
  maskOf: (value: string) => string,
  around = (rest: string): string => rest,
): string {
  const parts = spans.map(
    ({ start, end }, at) => around(text.slice(spans[at - 1]?.end ?? 0, start)) + maskOf(text.slice(start, end)),
  );
  return parts.join('') + around(text.slice(spans.at(-1)?.end ?? 0));
}

/** Gives each value the next number, from 1. */
export function numbering(): (value: string) => number {
  const numbers = new Map<string, number>();
  return (value) => {
    if (!numbers.has(value)) numbers.set(value, numbers.size + 1);
    return numbers.get(value) ?? 0;
  };
}

/** A message with its first credential as `[redacted]`, the next as `[redacted 2]`, and so on. */
export function withoutCredentials(text: string): string {
  const [spans = []] = spansToHide([{ text, syntax: 'prose' }]);
  const numberOf = numbering();
  return withMasks(text, spans, (value) => (numberOf(value) === 1 ? '[redacted]' : `[redacted ${numberOf(value)}]`));
}
