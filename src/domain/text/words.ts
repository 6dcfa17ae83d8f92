import { NeedsError } from '../errors';

export function checkedWord<Word extends string>(text: string, words: readonly Word[], what: string): Word {
  const word = words.find((each) => each === text.trim().toLowerCase());
  if (word) return word;
  const message = `${what} "${text}" is not one of ${words.join(', ')}.`;
  throw new NeedsError('usage', message, `Did you mean "${nearest(text, words)}"?`);
}

export function sentence(clause: string): string {
  return `${clause.charAt(0).toUpperCase()}${clause.slice(1)}${/[.!?。]$/.test(clause) ? '' : '.'}`;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export function lastPartOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1) || path;
}

export function hasEveryWord(texts: readonly (string | null)[], search: string): boolean {
  const haystack = texts.join('\n').toLowerCase();
  const words = search.toLowerCase().split(/\s+/);
  return words.every((word) => haystack.includes(word));
}

/** A path from `cwd`, where it lies below it. */
export function nameFrom(cwd: string, path: string): string {
  return path.startsWith(`${cwd}/`) ? path.slice(cwd.length + 1) : path;
}

/** No command, kind or key is longer, so the rest of a huge word tells nothing. */
const COMPARED_LENGTH = 64;

/** Damerau-Levenshtein distance: a swap of two neighbours is one edit. */
function editDistance(a: string, b: string): number {
  let twoBack: number[] = [];
  let previous = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const differs = a[i - 1] !== b[j - 1];
      const swapped = differs && i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      const replace = swapped ? (twoBack[j - 2] ?? 0) + 1 : (previous[j - 1] ?? 0) + Number(differs);
      row.push(Math.min(replace, (previous[j] ?? 0) + 1, (row[j - 1] ?? 0) + 1));
    }
    twoBack = previous;
    previous = row;
  }
  return previous[b.length] ?? 0;
}

/** A shortened or lengthened word ranks between one typo and two. */
function remoteness(typed: string, known: string): number {
  const [word = '', candidate = ''] = [typed, known].map((each) => each.slice(0, COMPARED_LENGTH).toLowerCase());
  const edits = editDistance(word, candidate);
  const unshared = edits / Math.max(word.length, candidate.length, 1);
  const shortened = word !== '' && candidate.startsWith(word);
  const lengthened = candidate.length > 2 && word.startsWith(candidate);
  return (shortened || lengthened ? Math.min(edits, 1) : edits) + unshared / 2;
}

/** The candidate that a mistyped word most likely meant; the earlier one on a tie. */
export function nearest(word: string, candidates: readonly string[]): string | undefined {
  if (candidates.includes(word)) return word;
  const scores = candidates.map((candidate) => remoteness(word, candidate));
  return candidates[scores.indexOf(scores.reduce((least, score) => Math.min(least, score), Infinity))];
}
