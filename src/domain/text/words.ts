import { NeedsError } from '../errors';
import { nearest } from './nearest';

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
