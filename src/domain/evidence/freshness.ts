import type { FileText } from './file-text';
import { isExact, isPlaced, type Located, locate, placeOf } from './locate';
import { marginsOf, reversed } from './patch';
import { findBlocks } from './search';

export type Freshness = 'fresh' | 'applied' | 'stale';

/** Whether the file holds the hunks' old lines or their new ones, judged from its text alone. */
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
