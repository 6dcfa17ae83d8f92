import { realpathSync } from 'node:fs';
import { basename } from 'node:path';
import { orNothing } from '../../domain/errors';
import { Feed } from '../../system/files/feed';
import { hasFolder, readBytes, within } from '../../system/files/rooted-files';
import { stateOfFile } from '../../system/files/signature';
import { hasLog } from '../../system/files/write-log';
import { pause } from '../../system/sleep';
import { createFiles, withLock } from '../files/write';
import { watchedNeedFiles } from '../index/needs';
import { everyFolder, type Folder, placeOf, RULINGS } from '../kinds/all';
import { isExpired } from '../kinds/kind';
import { Collection, type Versions } from '../records/collection';
import { expiredNames, removeLeftovers } from '../records/upkeep';
import { createRoot, type Progress, type Store } from '../store';
import { FolderHashes } from './inventory';
import { reconcile, type Step, type SyncSide } from './reconcile';

type Side = SyncSide<object, object>;

const BATCH = { files: 1000, bytes: 8 * 1024 * 1024 };

/** The bytes of a record that `reconcile` would only copy, as they are, from one side to the other. */
function plainCopy(from: Side, to: Side, name: string): Uint8Array | undefined {
  const { kind } = from.collection;
  if (stateOfFile(to.store, to.collection.fileOf(name)) !== '') return undefined;
  const [version] = from.collection.versions(name).readable;
  if (!version || isExpired(kind, version.record, Date.now())) return undefined;
  const isEdited = 'stamp' in version.record && kind.merger.prepare(version.record) !== version.record;
  return isEdited ? undefined : version.bytes;
}

/**
 * Copies, in batches, the records that one side lacks and that need no merge: nearly all of a first sync. It gives the
 * names that are left to reconcile.
 */
function copyNew(
  from: Side,
  to: Side,
  names: readonly string[],
  onStep: (step: Step) => void,
  onProgress: Progress | undefined,
): string[] {
  const contested = new Set([from, to].flatMap(({ collection }) => collection.namesWithCopies()));
  const copied = new Set<string>();
  for (let at = 0; at < names.length; ) {
    onProgress?.(at, names.length);
    const batch = new Map<string, Uint8Array>();
    for (let size = 0; at < names.length && batch.size < BATCH.files && size < BATCH.bytes; at++) {
      const name = names[at] as string;
      const bytes = contested.has(name) ? undefined : plainCopy(from, to, name);
      if (bytes) batch.set(to.collection.fileOf(name), bytes);
      size += bytes?.length ?? 0;
    }
    if (batch.size === 0) continue;
    const onCreated = (file: string): void => {
      copied.add(file);
      onStep({ action: 'write', root: to.store.root, file });
    };
    const onFlushed = (): void => onProgress?.(copied.size, names.length);
    createFiles(to.store, to.collection.folder, batch, { onCreated, onFlushed });
  }
  return names.filter((name) => !copied.has(to.collection.fileOf(name)));
}

export interface SyncOptions {
  dryRun?: boolean | undefined;
  onProgress?: Progress | undefined;
  /** Told as each step is done, so that a failure later does not hide it. */
  onStep(step: Step): void;
}

type Sides = [SyncSide<object, object>, ...SyncSide<object, object>[]];

/** Other writers get their turn this often, and no lock grows old enough to look stale. */
const OWN_LOCKS_MS = 200;
const TURN_MS = 15;
const WORTH_A_BATCH = 8;
const WORTH_AN_INDEX = 20;

function withLocks<T>(sides: Sides, work: (locked: Sides) => T): T {
  const written = sides.filter(({ isRemote }) => !isRemote);
  for (const { store } of written) createRoot(store);
  // One order everywhere, or two syncs in opposite directions would each wait for the other.
  const order = written.toSorted((a, b) => (realpathSync(a.store.root) < realpathSync(b.store.root) ? -1 : 1));
  const lockFrom = (index: number, locked: Sides): T => {
    const side = order[index];
    if (!side) return work(locked);
    return withLock(side.store, side.collection.folder, (store) =>
      lockFrom(index + 1, locked.map((each) => (each === side ? { ...side, store } : each)) as Sides),
    );
  };
  return lockFrom(0, sides);
}

function afterCopying([ours, theirs]: Sides, names: string[], { dryRun, onProgress, onStep }: SyncOptions): string[] {
  // A batch is not logged, so in a large folder it costs the next command a listing.
  const least = hasLog(ours.store, ours.collection.folder) ? 8 * WORTH_A_BATCH : WORTH_A_BATCH;
  if (dryRun || !theirs || names.length < least) return names;
  const left = copyNew(theirs, ours, names, onStep, onProgress);
  return theirs.isRemote ? left : copyNew(ours, theirs, left, onStep, onProgress);
}

function reconcileAll(sides: Sides, unequal: string[], options: SyncOptions): void {
  const { dryRun, onProgress, onStep } = options;
  const names = afterCopying(sides, unequal, options);
  let done = 0;
  while (done < names.length) {
    onProgress?.(done, names.length);
    // Planned without a lock, so that a sync with nothing to write touches nothing.
    const plan = reconcile(sides, names[done] as string, true);
    if (dryRun || plan.every((step) => step.action === 'unreadable')) {
      plan.forEach(onStep);
      done++;
      continue;
    }
    withLocks(sides, (locked) => {
      const until = performance.now() + OWN_LOCKS_MS;
      do reconcile(locked, names[done++] as string).forEach(onStep);
      while (done < names.length && performance.now() < until);
    });
    if (done < names.length) pause(TURN_MS);
  }
  onProgress?.(names.length, names.length);
}

/** Merges each conflict copy of a store into its record. */
export function foldCopies(store: Store, options: SyncOptions): void {
  for (const { kind, folder } of everyFolder(store)) {
    const collection = new Collection(store, kind, folder);
    reconcileAll([{ store, collection }], collection.namesWithCopies(), options);
  }
}

function haveSameBytes(store: Store, peer: Store, file: string): boolean {
  try {
    const [ours, theirs] = [readBytes(store, file), readBytes(peer, file)];
    return ours !== undefined && theirs !== undefined && ours.equals(theirs);
  } catch {
    return false;
  }
}

/** The files that differ between the two sides of a folder, and whether both sides have one. */
function differences(ours: FolderHashes, theirs: FolderHashes): Map<string, 'both' | 'one'> {
  const found = new Map<string, 'both' | 'one'>();
  for (const key of new Set([...ours.keys(), ...theirs.keys()])) {
    if (ours.total(key).digest === theirs.total(key).digest) continue;
    const there = new Map(theirs.entries(key));
    for (const [file, hash] of ours.entries(key)) {
      if (there.get(file) !== hash) found.set(file, there.has(file) ? 'both' : 'one');
      there.delete(file);
    }
    for (const file of there.keys()) found.set(file, 'one');
  }
  return found;
}

function* hashesOfBoth(store: Store, peer: Store, onProgress?: Progress): Generator<[FolderHashes, FolderHashes]> {
  const watched = watchedNeedFiles(store);
  for (const place of everyFolder(store, peer)) {
    // A default may follow this sync, and it must not overlook a ruling that the peer has.
    if (place.kind === RULINGS && hasLog(peer, place.folder)) new Feed(peer, RULINGS).confirm();
    yield [new FolderHashes(store, place, watched, onProgress), new FolderHashes(peer, place, watched, onProgress)];
  }
}

/** The files that differ between two stores, in the order of a sync. */
export function unequalFiles(store: Store, peer: Store): string[] {
  return Array.from(hashesOfBoth(store, peer), (both) => [...differences(...both).keys()]).flat();
}

/** An expired record that only one side has is never copied, so it would otherwise be read again by every sync. */
function namesToMerge(both: [FolderHashes, FolderHashes]): string[] {
  const unequal = differences(...both);
  const isMany = unequal.size > WORTH_AN_INDEX;
  const expired = new Set(
    isMany ? both.flatMap(({ collection, feed }) => expiredNames(collection, feed, Date.now())) : [],
  );
  const names = new Set(both.flatMap(({ collection }) => collection.namesWithCopies()));
  for (const [file, sides] of unequal) {
    const name = basename(file, both[0].place.kind.extension);
    if (sides === 'both' || !expired.has(name)) names.add(name);
  }
  return [...names].sort();
}

function reportStrays(sides: Sides, { onStep }: SyncOptions): void {
  for (const { store, collection } of sides) {
    for (const { file, problem } of collection.strays())
      onStep({ action: 'unreadable', root: store.root, file, problem });
  }
}

/** Reconciles two stores. */
export function syncPair(store: Store, peer: Store, options: SyncOptions): void {
  for (const [ours, theirs] of hashesOfBoth(store, peer, options.onProgress)) {
    const sides: Sides = [
      { store, collection: ours.collection },
      { store: peer, collection: theirs.collection },
    ];
    reportStrays(sides, options);
    reconcileAll(sides, namesToMerge([ours, theirs]), options);
    // No `tick` runs in a folder that only passes records on.
    if (!options.dryRun) orNothing(() => removeLeftovers(peer, theirs.place.folder, theirs.feed.others, Date.now()));
  }
}

/** One side of a merge that knows only of the given files of its folder. */
function sideWith(store: Store, { kind, folder }: Folder, given: readonly string[]): SyncSide<object, object> {
  const files = hasFolder(store, folder) ? given.filter((file) => stateOfFile(store, within(folder, file)) !== '') : [];
  return { store, collection: new Collection(store, kind, folder, files) };
}

/** Reconciles only the records that these files, of either store, are versions of. It lists no folder of records. */
export function syncFiles(store: Store, peer: Store, files: readonly string[], options: SyncOptions): void {
  for (const folder of everyFolder(store, peer)) {
    const prefix = within(folder.folder, '');
    const below = files.flatMap((file) => (file.startsWith(prefix) ? file.slice(prefix.length) : []));
    const given = [...new Set(below)].filter((file) => !file.includes('/'));
    if (given.length === 0) continue;
    const sides: Sides = [sideWith(store, folder, given), sideWith(peer, folder, given)];
    const { collection } = sides[0];
    const copied = new Set(sides.flatMap((side) => side.collection.namesWithCopies()));
    const names = [...new Set(given.flatMap((file) => collection.nameIn(file) ?? []))].sort();
    const unequal = names.filter((name) => copied.has(name) || !haveSameBytes(store, peer, collection.fileOf(name)));
    reportStrays(sides, options);
    reconcileAll(sides, unequal, options);
  }
}

/** A change costs no listing of its folder. A sync tool's copies go unseen, and stay until they are folded in. */
const UNLISTED: string[] = [];

/** A folder of a store on another host, as far as its files have arrived. Each is decoded once. */
class Arrived extends Collection<object> {
  readonly sent = new Map<string, Uint8Array>();
  readonly arrivedNames: string[] = [];
  private readonly decoded = new Map<string, Versions<object>>();

  override versions(name: string): Versions<object> {
    const versions = this.decoded.get(name) ?? super.versions(name);
    this.decoded.set(name, versions);
    return versions;
  }

  protected override bytesOf(file: string): Uint8Array | undefined {
    return this.sent.get(file);
  }
}

export function unlisted(store: Store, { kind, folder }: Folder): Collection<object> {
  return new Collection(store, kind, folder, UNLISTED);
}

/**
 * Merges the files that came from `peer` into the store, by the same rules as between two folders. One that is no
 * valid record is never written, and is reported as unreadable at `peer`.
 */
export function mergeArrivals(
  store: Store,
  peer: string,
  files: ReadonlyMap<string, Uint8Array>,
  options: SyncOptions,
): void {
  const far = { ...store, root: peer };
  const folders = new Map<string, Arrived>();
  for (const [file, bytes] of files) {
    const place = placeOf(file);
    if (!place) {
      options.onStep({ action: 'unreadable', root: peer, file, problem: 'is no record that this release knows' });
      continue;
    }
    const arrived = folders.get(place.folder) ?? new Arrived(far, place.kind, place.folder, UNLISTED);
    folders.set(place.folder, arrived);
    arrived.sent.set(file, bytes);
    arrived.arrivedNames.push(place.name);
  }
  for (const arrived of folders.values()) {
    const readable = arrived.arrivedNames.filter((name) => {
      const [damaged] = arrived.versions(name).damaged;
      if (damaged) options.onStep({ action: 'unreadable', root: peer, file: damaged.file, problem: damaged.problem });
      return !damaged;
    });
    const ours = { store, collection: unlisted(store, arrived) };
    reconcileAll([ours, { store: far, collection: arrived, isRemote: true }], readable, options);
  }
}
