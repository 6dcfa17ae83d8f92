import type { Stamp, Stamped, Write } from '../../../schemas/stamp';
import { canonical, fingerprint, same } from '../hash';
import { by, greater } from '../order';
import { iso, millis, timeAfter } from '../time';

export const BY_HAND = 'hand';

type Vector = Record<string, number>;

/** A record whose stamp is whole and matches its content. */
export type Version<T> = T & { revision: number; stamp: Stamp & { vector: Vector; hash: string } };

export function contentOf<T extends Stamped>(record: T): T {
  const { revision: _revision, stamp: _stamp, ...content } = record;
  return content as T;
}

function stamped<T extends Stamped>(record: T, revision: number, stamp: Stamp, vector: Vector): Version<T> {
  const content = contentOf(record);
  const sorted = Object.fromEntries(Object.entries(vector).sort(by(([writer]) => writer)));
  return { ...content, revision, stamp: { ...stamp, vector: sorted, hash: fingerprint(content) } };
}

function nextRevision(record: Stamped | undefined): number {
  return Math.max(record?.revision ?? 0, ...Object.values(record?.stamp?.vector ?? {})) + 1;
}

export function nextWrite(previous: Stamped | undefined, writer: string, now: number): Write {
  return { at: timeAfter(now, [previous?.stamp?.at]), writer, revision: nextRevision(previous) };
}

/** Stamps `content` as the version that follows `previous`. */
export function successor<T extends Stamped>(
  previous: Stamped | undefined,
  content: T,
  write: Write,
  author: Pick<Stamp, 'host' | 'by'>,
): Version<T> {
  const vector = { ...previous?.stamp?.vector, [write.writer]: write.revision };
  return stamped(content, write.revision, { at: write.at, host: author.host, by: author.by }, vector);
}

/**
 * Gives a record edited by hand the stamp of a successor, and an unstamped one the oldest stamp there is.
 * The result depends on the record alone, so every machine that finds the edit agrees on it.
 */
export function versionOf<T extends Stamped>(record: T, onHandEdit: (record: T, write: Write) => T): Version<T> {
  const { stamp } = record;
  const hash = fingerprint(contentOf(record));
  if (stamp?.hash === hash && stamp.vector && record.revision !== undefined) return record as Version<T>;
  const at = iso(stamp ? millis(stamp.at) + 1 : 0);
  const write = { at, writer: `hand-${hash.slice(0, 8)}`, revision: nextRevision(record) };
  return successor(record, onHandEdit(record, write), write, { host: stamp?.host ?? '', by: BY_HAND });
}

/** Whether the version was made after this write. The times are compared too, as a wiped store counts from 1 again. */
export function hasSeen({ stamp }: Version<unknown>, write: Write): boolean {
  return (stamp.vector[write.writer] ?? 0) >= write.revision && millis(stamp.at) >= millis(write.at);
}

function hasSeenAll(version: Version<unknown>, other: Version<unknown>): boolean {
  return Object.entries(other.stamp.vector).every(
    ([writer, revision]) => (version.stamp.vector[writer] ?? 0) >= revision,
  );
}

/** True where `version` was made after seeing `other`. */
export function succeeds(version: Version<unknown>, other: Version<unknown>): boolean {
  return hasSeenAll(version, other) && !hasSeenAll(other, version);
}

/** Newest last. `content` breaks the last tie, and must be something that a merge takes whole from the winner. */
export function byStamp<T>(content: (record: T) => unknown): (a: Version<T>, b: Version<T>) => number {
  return by<Version<T>>(
    (version) => millis(version.stamp.at),
    (version) => version.revision,
    (version) => version.stamp.host,
    (version) => version.stamp.by,
    (version) => canonical(content(version)),
  );
}

/** Gives `content` the winner's stamp and both sides' vectors combined. A merge is not a new write. */
export function joined<T extends Stamped>(content: T, winner: Version<T>, other: Version<T>): Version<T> {
  const vector = { ...winner.stamp.vector };
  for (const [writer, revision] of Object.entries(other.stamp.vector)) {
    vector[writer] = Math.max(revision, vector[writer] ?? 0);
  }
  return stamped(content, winner.revision, winner.stamp, vector);
}

export function shownStamp({ at, host, by }: Stamp): Pick<Stamp, 'at' | 'host' | 'by'> {
  return { at, host, by };
}

/** How the versions of one record become one. `merge` is commutative, associative and idempotent. */
export interface Merger<T, V extends T = T> {
  /** Brings a record's stamp up to date before a merge. */
  prepare(record: T): V;
  merge(a: V, b: V): V;
  /** Whether `version` has a change that `rival` never saw and that their merge drops. */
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
