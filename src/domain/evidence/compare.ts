import type { FileText } from './file-text';
import type { Edit } from './patch';

/** The `diff` package takes up to lines times edits steps, so the edits allowed shrink as the lines grow. */
const STEP_BUDGET = 20_000_000;
const MOST_EDITS = 1500;
const MOST_LINES = 500_000;

/**
 * The edits that turn one text into another: small ones where they are cheap to find, else one big one.
 * Nothing where they would change more than `most` lines.
 */
export function editsBetween(before: FileText, after: FileText, most: number): Edit[] | undefined {
  if (Math.abs(before.count - after.count) > most) return undefined;
  let [from, oldEnd, newEnd] = [0, before.count, after.count];
  while (from < oldEnd && from < newEnd && before.line(from) === after.line(from)) from++;
  while (from < oldEnd && from < newEnd && before.line(oldEnd - 1) === after.line(newEnd - 1)) {
    oldEnd--;
    newEnd--;
  }
  const [removed, added] = [oldEnd - from, newEnd - from];
  if (removed + added === 0) return [];
  const worthComparing = Math.min(removed, added) > 0 && removed + added > 2 && removed + added <= MOST_LINES;
  const small = worthComparing ? smallEdits(before.lines(from, oldEnd), after.lines(from, newEnd), from) : undefined;
  if (small || removed + added > most) return small;
  return [{ at: from, remove: removed, add: after.lines(from, newEnd) }];
}

function smallEdits(before: string[], after: string[], from: number): Edit[] | undefined {
  const { diffArrays } = require('diff') as typeof import('diff');
  const maxEditLength = Math.min(MOST_EDITS, Math.ceil(STEP_BUDGET / (before.length + after.length)));
  const changes = diffArrays(before, after, { maxEditLength });
  if (!changes) return undefined;
  const edits: Edit[] = [];
  let at = from;
  for (const { added, removed, value } of changes) {
    if (added) edits.push({ at, remove: 0, add: value });
    if (removed) edits.push({ at, remove: value.length, add: [] });
    if (!added) at += value.length;
  }
  return edits;
}
