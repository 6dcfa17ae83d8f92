import { BOM, endingOf, type FileText, withoutEnding } from './file-text';
import { type Located, placeOf } from './locate';
import type { Edit } from './patch';

/** A line before and after. One side is missing for an added or a removed line. */
interface Pair {
  old?: string;
  new?: string;
}

/**
 * Turns placed hunks into edits of the file's own bytes; undefined where two change the same lines.
 * Added lines take the file's line ending unless the diff shows that it knows it, or is `verbatim`.
 */
export function editsOf(file: FileText, hunks: Located[], verbatim: boolean): Edit[] | undefined {
  const keepEndings = verbatim || knowsEndings(file, hunks);
  const edits = hunks.flatMap((located) => {
    let at = placeOf(located);
    const pairs = pairsOf(file, located, keepEndings);
    if (!verbatim) {
      keepMark(file, located, pairs);
      at -= keepLastLine(file, located, pairs);
    }
    return changedRuns(pairs, at, { from: placeOf(located), to: placeOf(located) + located.old.length });
  });
  edits.sort((a, b) => a.at - b.at || a.remove - b.remove);
  const overlap = edits.some((edit, index) => edit.at + edit.remove > (edits[index + 1]?.at ?? file.count));
  return overlap ? undefined : edits;
}

function knowsEndings(file: FileText, hunks: Located[]): boolean {
  let shown = !file.text.includes('\n');
  for (const located of hunks) {
    for (const [offset, line] of located.old.entries()) {
      const [given, actual] = [endingOf(line), endingOf(file.line(placeOf(located) + offset))];
      if (given && actual && given !== actual) return false;
      shown ||= given !== '' && actual !== '';
    }
  }
  return shown;
}

function pairsOf(file: FileText, located: Located, keepEndings: boolean): Pair[] {
  let next = placeOf(located);
  return located.hunk.rows.map(({ sign, text }): Pair => {
    if (sign === '+') {
      const asGiven = keepEndings || endingOf(text) === '';
      return { new: asGiven ? text : withoutEnding(text) + file.endingNear(next - 1) };
    }
    const old = file.line(next++);
    return sign === '-' ? { old } : { old, new: old };
  });
}

/** A byte-order mark that the diff does not show stays at the start of the file. */
function keepMark(file: FileText, located: Located, pairs: Pair[]): void {
  if (placeOf(located) > 0 || !file.text.startsWith(BOM) || located.old[0]?.startsWith(BOM)) return;
  const removesAll = pairs.every((pair) => pair.new === undefined);
  if (located.old.length === 0 || (removesAll && located.old.length < file.count)) {
    const line = file.line(located.old.length);
    pairs.push({ old: line, new: line });
  }
  const kept = pairs.filter((pair) => pair.new !== undefined);
  for (const [index, pair] of kept.entries()) {
    const text = pair.new?.replace(/^\uFEFF/, '');
    if (index === 0) pair.new = BOM + text;
    else if (pair.old === file.line(0)) pair.new = text;
  }
}

/**
 * Only the file's last line may lack an ending, and it goes on lacking one where the diff did not notice.
 * Returns how many lines were taken in above the hunk.
 */
function keepLastLine(file: FileText, located: Located, pairs: Pair[]): number {
  const at = placeOf(located);
  const atEnd = at + pairs.filter((pair) => pair.old !== undefined).length === file.count;
  const unnoticed = atEnd && /[^\n]/.test(file.text.slice(-1)) && endingOf(located.old.at(-1) ?? '\n') !== '';
  const takesLineAbove = unnoticed && at === file.count;
  if (takesLineAbove) pairs.unshift({ old: file.line(at - 1), new: file.line(at - 1) });
  const kept = pairs.filter((pair) => pair.new !== undefined);
  for (const [index, pair] of kept.entries()) {
    const text = pair.new ?? '';
    const isLast = atEnd && index === kept.length - 1;
    if (isLast && unnoticed) pair.new = withoutEnding(text) || text;
    else if (!isLast && endingOf(text) === '') pair.new = text + file.endingNear(at);
  }
  return takesLineAbove ? 1 : 0;
}

function changedRuns(pairs: Pair[], from: number, shown: Edit['shown']): Edit[] {
  const edits: Edit[] = [];
  let at = from;
  for (const pair of pairs) {
    if (pair.old !== pair.new) {
      let edit = edits.at(-1);
      if (!edit || edit.at + edit.remove < at) {
        edit = { at, remove: 0, add: [], shown };
        edits.push(edit);
      }
      if (pair.old !== undefined) edit.remove++;
      if (pair.new) edit.add.push(pair.new);
    }
    if (pair.old !== undefined) at++;
  }
  return edits;
}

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
