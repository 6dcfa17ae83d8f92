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
