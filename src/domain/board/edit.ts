// Saves a line that was edited as one text, while agents may have pushed to it and popped from it.
import type { Line } from '../../../schemas/board';
import type { Write } from '../../../schemas/stamp';
import { type PutOptions, pushedBefore, wholeValue, withValue } from './line';

/**
 * For each of `lines`, the index of an equal line in `old`. Each index is used once, and the next in order is
 * preferred.
 */
function placesOfEqual(old: string[], lines: string[]): (number | undefined)[] {
  const lastFirst = new Map<string, number[]>(old.map((text) => [text, []]));
  for (let at = old.length - 1; at >= 0; at--) lastFirst.get(old[at] as string)?.push(at);
  const taken = new Set<number | undefined>();
  let next = 0;
  return lines.map((text) => {
    let place = old[next] === text && !taken.has(next) ? next : undefined;
    const equal = text.trim() === '' ? [] : (lastFirst.get(text) ?? []);
    while ((place === undefined || taken.has(place)) && equal.length > 0) place = equal.pop();
    if (place === undefined || taken.has(place)) return undefined;
    taken.add(place);
    next = place + 1;
    return place;
  });
}

/** Matches each reworded line to the unmatched old line beside its neighbour's: first within one entry, then anywhere. */
function placeReworded(places: (number | undefined)[], entryAt: number[]): void {
  const free = new Set(entryAt.keys());
  for (const place of places) free.delete(place ?? -1);
  for (let at = places.length - 2; at >= 0; at--) {
    const below = places[at + 1];
    if (places[at] !== undefined || below === undefined || entryAt[below - 1] !== entryAt[below]) continue;
    if (free.delete(below - 1)) places[at] = below - 1;
  }
  for (let at = 0; at < places.length; at++) {
    const above = at === 0 ? -1 : places[at - 1];
    if (places[at] === undefined && above !== undefined && free.delete(above + 1)) places[at] = above + 1;
  }
}

/**
 * The entries of a text that was edited as a whole. The lines of one entry stay together, with those that were
 * reworded or put between them. Any other new line is an entry of its own.
 */
export function entriesAfterEdit(before: string[], lines: string[]): string[] {
  const entryAt = before.flatMap((entry, at) => entry.split('\n').map(() => at));
  const places = placesOfEqual(
    before.flatMap((entry) => entry.split('\n')),
    lines,
  );
  placeReworded(places, entryAt);
  const entries: string[][] = [];
  let last: { entry: number | undefined; at: number } | undefined;
  for (const [at, text] of lines.entries()) {
    const entry = entryAt[places[at] ?? -1];
    if (entry !== undefined && entry === last?.entry) {
      for (const between of entries.splice(last.at + 1).flat()) entries[last.at]?.push(between);
      entries[last.at]?.push(text);
    } else {
      entries.push([text]);
      if (entry !== undefined) last = { entry, at: entries.length - 1 };
    }
  }
  return entries.map((entry) => entry.join('\n'));
}

function linesOf(text: string): string[] {
  return text === '' ? [] : text.split('\n');
}

/** Each of `taken` removes one equal line, as a queue may have the same entry twice. */
function without(lines: string[], taken: string[]): string[] {
  const left = new Map<string, number>();
  for (const line of taken) left.set(line, (left.get(line) ?? 0) + 1);
  return lines.filter((line) => {
    const count = left.get(line) ?? 0;
    left.set(line, count - 1);
    return count <= 0;
  });
}

/** The text that was typed over `base`, without the entries that were popped since, and with those that were pushed. */
function mergedValue(base: string, typed: string, current: string): string {
  if (base === current) return typed;
  const [before, now] = [linesOf(base), linesOf(current)];
  // Pops take from the front, so a line that is still there is the later of two equal ones.
  const popped = before.findIndex((_, at) => before.slice(at).every((line, index) => line === now[index]));
  const gone = popped >= 0 ? before.slice(0, popped) : without(before, now);
  const come = popped >= 0 ? now.slice(before.length - popped) : without(now, before);
  return [...without(linesOf(typed.replace(/\n+$/, '')), gone), ...come].join('\n');
}

/**
 * Saves an editor's text. Pushed entries that are still at its end keep their ids, so another host's pop of one
 * counts.
 */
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
