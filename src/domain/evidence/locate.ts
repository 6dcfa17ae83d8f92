import { bare, type FileText } from './file-text';
import { type Hunk, marginsOf, oldLines, reversed } from './patch';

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
    return { hunk, old, places: at !== undefined && matchesAt(file, old, at) ? [at] : [] };
  });
  const lost = located.filter(({ places }) => places.length === 0);
  if (lost.length === 0) return located;
  const blocks = lost.map(({ old }) => old);
  const found = findBlocks(file, blocks);
  for (const [index, item] of lost.entries()) item.places = found[index] ?? [];
  return located;
}

function matchesAt(file: FileText, lines: string[], at: number): boolean {
  return at + lines.length <= file.count && lines.every((line, offset) => bare(line) === bare(file.line(at + offset)));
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
  const backward = locateApplied(file, forward);
  return forward.map((old, index) => hunkFreshness(file, old, backward[index] as Located));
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
  if (covers(old, made) && covers(made, old)) {
    return oneOf(isExact(file, old), isExact(file, made));
  }
  if (covers(old, made) || covers(made, old)) return oneOf(covers(old, made), covers(made, old));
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
  const { lead, trail } = marginsOf(located.hunk);
  const at = placeOf(located);
  return (lead > 0 || at === 0) && (trail > 0 || at + located.old.length === file.count);
}

/** Whether lines meant for the file's edge are in it already, though no longer next to their context. */
export function mayAddTwice(file: FileText, forward: Located[]): boolean {
  const blocks = forward
    .filter((located) => !isFenced(file, located) && located.hunk.rows.every((row) => row.sign !== '-'))
    .map(({ hunk }) => hunk.rows.filter((row) => row.sign === '+').map((row) => row.text));
  return blocks.length > 0 && findBlocks(file, blocks).some((places) => places.length > 0);
}
