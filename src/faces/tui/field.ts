import { clustersOf } from '../terminal/clusters';
import type { Key } from './keyboard';

/** Text that is being typed, on either side of the cursor. */
export interface Field {
  before: string;
  after: string;
}

/** The most UTF-16 units in one character, such as a joined emoji. */
const MOST_UNITS = 64;

export function fieldOf(text: string): Field {
  return { before: text, after: '' };
}

export function textOf({ before, after }: Field): string {
  return before + after;
}

/** Applies a key, with a shell's line-editing shortcuts. */
export function edited(field: Field, { name, text }: Key): Field {
  const { before, after } = field;
  const behind = [...clustersOf(before.slice(-MOST_UNITS))].at(-1)?.text ?? '';
  const ahead = [...clustersOf(after.slice(0, MOST_UNITS))][0]?.text ?? '';
  const shorter = before.slice(0, before.length - behind.length);
  switch (name) {
    case 'left':
    case 'ctrl-b':
      return { before: shorter, after: behind + after };
    case 'right':
    case 'ctrl-f':
      return { before: before + ahead, after: after.slice(ahead.length) };
    case 'home':
    case 'ctrl-a':
      return { before: '', after: before + after };
    case 'end':
    case 'ctrl-e':
      return fieldOf(before + after);
    case 'backspace':
      return { before: shorter, after };
    case 'delete':
    case 'ctrl-d':
      return { before, after: after.slice(ahead.length) };
    case 'ctrl-w': {
      const words = before.trimEnd();
      return { before: words.slice(0, Math.max(words.lastIndexOf(' '), words.lastIndexOf('\n')) + 1), after };
    }
    case 'ctrl-u':
      return { before: '', after };
    case 'ctrl-k':
      return { before, after: '' };
    default:
      return { before: before + (name === 'ctrl-j' ? '\n' : text), after };
  }
}
