import { LIMITS } from '../../../schemas/limits';
import { orNothing } from '../../domain/errors';

// This is for memory: the `yaml` package builds a quoted string letter by letter, which doubles the peak on 4 MiB of
// input. `JSON.parse` forgets how a number was typed and which keys were repeated, so those go to the package.

const BACKSLASH = 92;

function endOfString(text: string, start: number): number {
  let at = start + 1;
  while (at < text.length && text[at] !== '"') at += text.charCodeAt(at) === BACKSLASH ? 2 : 1;
  return at;
}

/** How many keys the text has; nothing where it has a number, or is over a limit. */
function keysWritten(text: string): number | undefined {
  let [keys, values, depth] = [0, 0, 0];
  for (let at = 0; at < text.length; at++) {
    const sign = text.charAt(at);
    if (sign === '"') at = endOfString(text, at);
    else if (sign === '{' || sign === '[') depth++;
    else if (sign === '}' || sign === ']') depth--;
    else if (sign === ':') keys++;
    if (':,{['.includes(sign)) values++;
    if ((sign >= '0' && sign <= '9') || depth > LIMITS.nesting || values > LIMITS.values) return undefined;
  }
  return keys;
}

function keysRead(value: unknown): number {
  if (typeof value !== 'object' || value === null) return 0;
  const items = Object.values(value);
  return items.reduce((sum: number, item) => sum + keysRead(item), Array.isArray(value) ? 0 : items.length);
}

/** The document's value, or `undefined` where it is not simple. */
export function readSimpleJson(text: string): unknown {
  const keys = /^\s*[{[]/.test(text) ? keysWritten(text) : undefined;
  const value = keys === undefined ? undefined : orNothing<unknown>(() => JSON.parse(text));
  return keysRead(value) === keys ? value : undefined;
}

/** Blanks each `//` line, but only where that leaves JSON: in YAML such a line is part of a text. */
export function withoutLineComments(text: string): string {
  if (!/^\s*[{[/]/.test(text)) return text;
  const blanked = text.replace(/(?<=^|\n)[ \t]*\/\/[^\n]*/g, '');
  return blanked !== text && orNothing<unknown>(() => JSON.parse(blanked)) !== undefined ? blanked : text;
}
