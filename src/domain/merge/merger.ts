import type { Stamped } from '../../../schemas/stamp';
import { canonical, same } from '../hash';
import { by, greater } from '../order';
import { byStamp, contentOf, joined, succeeds, type Version, versionOf } from './stamps';

/** How the versions of one record become one. `merge` is commutative, associative and idempotent. */
export interface Merger<T, V extends T = T> {
  /** Brings a record's stamp up to date before a merge. */
  prepare(record: T): V;
  merge(a: V, b: V): V;
  /** Whether `version` holds a change that `rival` never saw and that their merge drops. */
  loses(version: V, rival: V): boolean;
}

export type StampedMerger<T> = Merger<T, Version<T>>;

/** The newest version wins whole. Only a difference in `meaning` counts as a conflict. */
export function newestWins<T extends Stamped>(meaning: (record: T) => unknown = contentOf): StampedMerger<T> {
  const order = byStamp<T>(contentOf);
  return {
    prepare: (record) => versionOf(record, (edited) => edited),
    merge(a, b) {
      const winner = greater(a, b, order);
      return joined(winner, winner, winner === a ? b : a);
    },
    loses: (version, rival) =>
      order(version, rival) < 0 && !succeeds(rival, version) && !same(meaning(version), meaning(rival)),
  };
}

/** For records that never change. Versions differ only after damage, and then one that `isIntact` wins, or else any fixed choice. */
export function writtenOnce<T>(isIntact: (record: T) => boolean = () => true): Merger<T> {
  const order = by<T>((record) => Number(isIntact(record)), canonical);
  const loses = (version: T, rival: T): boolean => order(version, rival) < 0;
  return { prepare: (record) => record, merge: (a, b) => (loses(a, b) ? b : a), loses };
}
