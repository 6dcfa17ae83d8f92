import type { Line } from '../../../schemas/board';
import type { Write } from '../../../schemas/stamp';
import { entriesAfterEdit } from './entries';
import { type PutOptions, pushedBefore, wholeValue, withValue } from './line';

function linesOf(text: string): string[] {
  return text === '' ? [] : text.split('\n');
}

/** Each of `taken` removes one equal line, as a queue may hold the same entry twice. */
function without(lines: string[], taken: string[]): string[] {
  const left = new Map<string, number>();
  for (const line of taken) left.set(line, (left.get(line) ?? 0) + 1);
  return lines.filter((line) => {
    const count = left.get(line) ?? 0;
    left.set(line, count - 1);
    return count <= 0;
  });
}

/** What was typed over `base`, less the entries that have gone since, and with those that have come. */
function mergedValue(base: string, typed: string, current: string): string {
  if (base === current) return typed;
  const [before, now] = [linesOf(base), linesOf(current)];
  // Pops take from the front, so a line that is still there is the later of two equal ones.
  const popped = before.findIndex((_, at) => before.slice(at).every((line, index) => line === now[index]));
  const gone = popped >= 0 ? before.slice(0, popped) : without(before, now);
  const come = popped >= 0 ? now.slice(before.length - popped) : without(now, before);
  return [...without(linesOf(typed.replace(/\n+$/, '')), gone), ...come].join('\n');
}

/** Saves an editor's text. Pushed entries that still end it stay the entries that they were, for other hosts' pops. */
export function withEditedValue(line: Line, typed: string, write: Write, options: PutOptions): Line {
  let value = mergedValue(options.base ?? '', typed, wholeValue(line));
  let kept = line.pushed.length;
  for (; kept > 0; kept--) {
    const { text } = line.pushed[kept - 1] as Line['pushed'][number];
    if (value !== text && !value.endsWith(`\n${text}`)) break;
    value = value.slice(0, Math.max(0, value.length - text.length - 1));
  }
  const untouched = line.pushed.slice(kept);
  const before = [...linesOf(line.value), ...line.pushed.slice(0, kept).map(({ text }) => text)];
  const entries = entriesAfterEdit(before, linesOf(value));
  // Only a pushed entry can have several lines, and the pushed ones come last.
  const firstLong = entries.findIndex((entry) => entry.includes('\n'));
  const long = firstLong < 0 ? [] : entries.splice(firstLong).filter((entry) => entry.trim() !== '');
  const pushed = [...pushedBefore(untouched[0] ?? write, long, write), ...untouched];
  return { ...withValue(line, entries.join('\n'), write, options), pushed };
}
