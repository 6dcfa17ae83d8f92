import { NeedsError } from '../../domain/errors';
import { fingerprint, same } from '../../domain/hash';
import { uniqueWord } from '../../system/files/atomic-write';
import { readBytes } from '../../system/files/rooted-files';
import { commentsOf, type Extension, encodeRecord, type Stored } from '../codec/records';
import { createFile, moveFile, pointToChange, removeFile, replaceFile } from '../files/write';
import { isExpired, type RecordKind } from '../kinds/kind';
import { type Collection, type Damaged, mergeVersions, type Versions } from '../records/collection';
import type { Store } from '../store';

export const CONFLICTS = 'conflicts';
/** Why a version was kept. `needs conflicts --json` prints it as `fate`. */
export type Fate = 'lost' | 'unreadable';

/** `needs/ID.yaml` gives `conflicts/needs/ID.lost-TAG.yaml`. */
function placeFor(recordFile: string, reason: Fate, tag: string): string {
  const extension = recordFile.slice(recordFile.lastIndexOf('.')) as Extension;
  return `${CONFLICTS}/${recordFile.slice(0, -extension.length)}.${reason}-${tag}${extension}`;
}

/**
 * Keeps a version as it was, byte for byte. Its name comes from its content, so two machines that keep the same
 * loser write the same file, and a sync tool sees no new conflict.
 */
export function keepVersion(store: Store, recordFile: string, reason: Fate, bytes: Uint8Array): string {
  const file = placeFor(recordFile, reason, fingerprint(Buffer.from(bytes).toString('latin1'), 12));
  if (!readBytes(store, file)) createFile(store, file, bytes);
  return file;
}

export function setAside(store: Store, recordFile: string, { file, bytes }: Damaged): string {
  if (bytes) return keepVersion(store, recordFile, 'unreadable', bytes);
  const place = placeFor(recordFile, 'unreadable', fingerprint(uniqueWord(), 12));
  moveFile(store, file, place);
  return place;
}

/** One directory's part in a merge: what it has, and the locked store to write through. */
export interface SyncSide<T extends object, V extends T> {
  collection: Collection<T, V>;
  store: Store;
  /** Its versions came over a wire. Nothing is written to it: its own host makes the same merge. */
  isRemote?: boolean;
}

export type Step =
  | { action: 'write' | 'fold' | 'set-aside'; root: string; file: string }
  | { action: 'conflict'; file: string }
  | { action: 'rename'; file: string; to: string }
  | { action: 'unreadable'; root: string; file: string; problem: string };

type Readable<T> = Versions<T>['readable'];

function isSameRecord<T extends object, V extends T>({ collisions }: RecordKind<T, V>, a: V, b: V): boolean {
  return collisions?.identityOf(a) === collisions?.identityOf(b);
}

function isSameBytes(a: Uint8Array, b: Uint8Array): boolean {
  return Buffer.compare(a, b) === 0;
}

function losersAmong<T extends object, V extends T>(
  kind: RecordKind<T, V>,
  all: Readable<T>,
  versions: V[],
): Readable<T> {
  const losers = all.filter((_, index) => {
    const version = versions[index] as V;
    return versions.some(
      (rival) => rival !== version && isSameRecord(kind, version, rival) && kind.merger.loses(version, rival),
    );
  });
  return losers.filter((loser, index) => losers.findIndex((other) => isSameBytes(other.bytes, loser.bytes)) === index);
}

/** A record that another tool wrote is carried as it stands, for as long as there is nothing to merge it with. */
function isUntouched(all: Readable<object>): boolean {
  return all.every(({ record }) => !('stamp' in record) && same(record, all[0]?.record));
}

function takenMeanwhile(file: string): NeedsError {
  return new NeedsError(
    'fault',
    `${file} appeared while it was being merged. Nothing is lost.`,
    'Run the command again.',
  );
}

/** The bytes of a version that already has the merged record, unless using them would drop another's comments. */
function mergedBytes<T extends object, V extends T>(kind: RecordKind<T, V>, record: T, sources: Stored[]): Uint8Array {
  const ready = sources.find((version) => version.record === record || same(version.record, record));
  const isCovered = (version: Stored): boolean =>
    (ready && isSameBytes(version.bytes, ready.bytes)) || commentsOf(version, kind.extension).length === 0;
  return ready && sources.every(isCovered) ? ready.bytes : encodeRecord(record, kind.schema, kind.extension, sources);
}

/** Writes the merged record to one side. Its conflict copies are removed last, as one may be the only one with a change. */
function bringInLine<T extends object>(
  store: Store,
  file: string,
  found: Versions<T>,
  merged: { record: T; bytes(): Uint8Array; kind: Pick<RecordKind<T>, 'extension' | 'mayReopen'> },
  dryRun: boolean,
): Step[] {
  const { root } = store;
  const own = found.readable.find((version) => version.file === file);
  const isCurrent = own && (same(own.record, merged.record) || isSameBytes(own.bytes, merged.bytes()));
  const hasCommentedCopy = found.readable.some(
    (each) => each !== own && commentsOf(each, merged.kind.extension).length > 0,
  );
  const mustWrite = !isCurrent || hasCommentedCopy;
  const copies = [...found.readable, ...found.damaged].filter((version) => version.file !== file);
  if (!dryRun) {
    for (const damaged of found.damaged) setAside(store, file, damaged);
    const isNew = !own && !found.damaged.some((damaged) => damaged.file === file);
    // `add` takes no lock, so it may have picked this id just now. The next sync gives one of the two a new id.
    if (isNew && !createFile(store, file, merged.bytes())) throw takenMeanwhile(file);
    if (!isNew && mustWrite) replaceFile(store, file, merged.bytes());
    if (own && mustWrite && merged.kind.mayReopen?.(own.record, merged.record)) pointToChange(store, file);
    for (const copy of copies) removeFile(store, copy.file);
  }
  return [
    ...found.damaged.map((damaged): Step => ({ action: 'set-aside', root, file: damaged.file })),
    ...(mustWrite ? [{ action: 'write', root, file } as const] : []),
    ...copies.filter((copy) => 'record' in copy).map((copy): Step => ({ action: 'fold', root, file: copy.file })),
  ];
}

/**
 * Merges every version of one record on every side, and leaves the result on each. Whatever a write would destroy
 * is written elsewhere first, so a kill at any step loses nothing, and the next run finishes the job.
 */
export function reconcile<T extends object, V extends T>(
  sides: readonly [SyncSide<T, V>, ...SyncSide<T, V>[]],
  name: string,
  dryRun = false,
  arrivals: V[] = [],
  arrivedFrom: Readable<T> = [],
): Step[] {
  const { kind } = sides[0].collection;
  const file = sides[0].collection.fileOf(name);
  const versionsBySide = sides.map((side) => ({ ...side, found: side.collection.versions(name) }));
  const all = versionsBySide.flatMap(({ found }) => found.readable);
  if (all.length + arrivals.length === 0) {
    return versionsBySide.flatMap(({ store, found }) =>
      found.damaged.map(({ file, problem }): Step => ({ action: 'unreadable', root: store.root, file, problem })),
    );
  }
  const versions = all.map(({ record }) => kind.merger.prepare(record));
  const result = mergeVersions(kind, [...versions, ...arrivals]);
  const record = arrivals.length === 0 && all[0] && isUntouched(all) ? all[0].record : result.record;
  const isSource = (each: Stored<T>): boolean => isSameRecord(kind, kind.merger.prepare(each.record), result.record);
  const sources = arrivals.length + result.moved.length > 0 ? [...all, ...arrivedFrom].filter(isSource) : all;
  // Made only where a side needs them, as finding comments is slow.
  let made: Uint8Array | undefined;
  const bytes = (): Uint8Array => (made ??= mergedBytes(kind, record, sources));
  const merged = { record, bytes, kind };

  const steps = result.moved.flatMap((moved): Step[] => [
    { action: 'rename', file, to: sides[0].collection.fileOf(moved.name) },
    ...reconcile(sides, moved.name, dryRun, [moved.record], all),
  ]);
  const written = versionsBySide.filter(({ isRemote }) => !isRemote);
  for (const loser of losersAmong(kind, all, versions)) {
    if (!dryRun) for (const { store } of written) keepVersion(store, file, 'lost', loser.bytes);
    steps.push({ action: 'conflict', file });
  }
  const hasExpired = isExpired(kind, record, Date.now());
  const keepers = written.filter(({ found }) => !hasExpired || found.readable.length > 0);
  for (const { store, found } of keepers) steps.push(...bringInLine(store, file, found, merged, dryRun));
  return steps;
}
