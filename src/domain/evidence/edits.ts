import { BOM, bare, endingOf, type FileText, withoutEnding } from './file-text';
import { type Edit, type Hunk, oldLines, reversed } from './patch';

/** A hunk and the line indexes at which its old lines stand. It can be applied where there is exactly one. */
export interface Located {
  hunk: Hunk;
  old: string[];
  places: number[];
}

/** The stated line wins where it matches; only otherwise is the file searched. */
export function locate(file: FileText, hunks: Hunk[]): Located[] {
  const located = hunks.map((hunk): Located => {
    const old = oldLines(hunk);
    const at = file.count === 0 ? 0 : hunk.oldAt;
    const fits = at !== undefined && at + old.length <= file.count;
    const matches = fits && old.every((line, offset) => bare(line) === bare(file.line(at + offset)));
    return { hunk, old, places: matches ? [at] : [] };
  });
  const lost = located.filter(({ places }) => places.length === 0);
  if (lost.length === 0) return located;
  const blocks = lost.map(({ old }) => old);
  const found = findBlocks(file, blocks);
  for (const [index, item] of lost.entries()) item.places = found[index] ?? [];
  return located;
}

export function isPlaced({ places }: Located): boolean {
  return places.length === 1;
}

export function placeOf({ places }: Located): number {
  return places[0] ?? 0;
}

/** Whether the line endings and the byte-order mark match too. */
export function isExact(file: FileText, located: Located): boolean {
  return located.old.every((line, offset) => line === file.line(placeOf(located) + offset));
}

/** Enough places to tell one from several, and to name a few. */
const PLACES_KEPT = 4;

interface State {
  next: Map<string, State>;
  fallback?: State;
  /** The first few line indexes at which this state's lines end. */
  ends: number[];
}

/**
 * The first few places of each block of lines. One Aho-Corasick pass serves all the blocks, because a
 * search for each would take quadratic time on thousands of hunks or a file of identical lines.
 */
export function findBlocks(file: Pick<FileText, 'count' | 'line'>, blocks: string[][]): number[][] {
  const root: State = { next: new Map(), ends: [] };
  const finals = blocks.map((block) => block.reduce(childOf, root));
  const step = (from: State | undefined, line: string): State => {
    for (let state = from; state; state = state.fallback) {
      const next = state.next.get(line);
      if (next) return next;
    }
    return root;
  };

  const byDepth = [root];
  for (const state of byDepth) {
    for (const [line, child] of state.next) {
      child.fallback = step(state.fallback, line);
      byDepth.push(child);
    }
  }
  for (let index = 0, state = root; index < file.count; index++) {
    state = step(state, bare(file.line(index)));
    if (state.ends.length < PLACES_KEPT) state.ends.push(index);
  }
  for (const { fallback, ends } of byDepth.reverse()) {
    fallback?.ends.push(...ends.slice(0, PLACES_KEPT - fallback.ends.length));
  }
  return finals.map((state, index) =>
    state === root ? [] : state.ends.map((end) => end + 1 - (blocks[index]?.length ?? 0)).sort((a, b) => a - b),
  );
}

function childOf(state: State, line: string): State {
  const key = bare(line);
  const child = state.next.get(key) ?? { next: new Map(), ends: [] };
  state.next.set(key, child);
  return child;
}

export type Freshness = 'fresh' | 'applied' | 'stale';

/** Whether the file has the hunks' old lines or their new ones, judged from its text alone. */
export function freshnessOf(file: FileText, forward: Located[]): Freshness {
  const found = freshnessOfEach(file, forward);
  return found.every((freshness) => freshness === found[0]) ? (found[0] ?? 'fresh') : 'stale';
}

export function freshnessOfEach(file: FileText, forward: Located[]): Freshness[] {
  return locateApplied(file, forward).map((made, index) => hunkFreshness(file, forward[index] as Located, made));
}

/** Where each hunk's new lines stand. */
export function locateApplied(file: FileText, forward: Located[]): Located[] {
  const hunks = forward.map(({ hunk }) => reversed(hunk));
  return locate(file, hunks);
}

function hunkFreshness(file: FileText, old: Located, made: Located): Freshness {
  const onlyRemoves = made.hunk.rows.every((row) => row.sign !== '-');
  // Context on one side proves no removal: the line may still be there, changed.
  const isMade = isPlaced(made) && (!onlyRemoves || isFenced(file, made));
  if (!isMade) return isPlaced(old) && (made.places.length < 2 || isStated(old)) ? 'fresh' : 'stale';
  if (!isPlaced(old)) return old.places.length === 0 || isStated(made) || !onlyRemoves ? 'applied' : 'stale';
  const [oldCovers, madeCovers] = [covers(old, made), covers(made, old)];
  if (oldCovers && madeCovers) return oneOf(isExact(file, old), isExact(file, made));
  if (oldCovers || madeCovers) return oneOf(oldCovers, madeCovers);
  return oneOf(isStated(old) && old.old.length > 0, isStated(made));
}

function oneOf(fresh: boolean, applied: boolean): Freshness {
  if (fresh === applied) return 'stale';
  return fresh ? 'fresh' : 'applied';
}

function isStated(located: Located): boolean {
  return placeOf(located) === located.hunk.oldAt;
}

function covers(outer: Located, inner: Located): boolean {
  return placeOf(outer) <= placeOf(inner) && placeOf(outer) + outer.old.length >= placeOf(inner) + inner.old.length;
}

/** Whether the change has context or the file's edge on both sides, as the diff of a real tool does. */
export function isFenced(file: FileText, located: Located): boolean {
  const { rows } = located.hunk;
  const at = placeOf(located);
  return (rows[0]?.sign === ' ' || at === 0) && (rows.at(-1)?.sign === ' ' || at + located.old.length === file.count);
}

/** Whether lines meant for the file's edge are in it already, though no longer next to their context. */
export function mayAddTwice(file: FileText, forward: Located[]): boolean {
  const blocks = forward
    .filter((located) => !isFenced(file, located) && located.hunk.rows.every((row) => row.sign !== '-'))
    .map(({ hunk }) => hunk.rows.filter((row) => row.sign === '+').map((row) => row.text));
  return blocks.length > 0 && findBlocks(file, blocks).some((places) => places.length > 0);
}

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
  let next = from;
  return diffArrays(before, after, { maxEditLength })?.flatMap(({ added, removed, value }): Edit[] => {
    const at = next;
    if (added) return [{ at, remove: 0, add: value }];
    next += value.length;
    return removed ? [{ at, remove: value.length, add: [] }] : [];
  });
}
