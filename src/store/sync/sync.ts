import { realpathSync } from 'node:fs';
import { fingerprint } from '../../domain/hash';
import { pause } from '../../system/pause';
import { changedBetween, EMPTY_SNAPSHOT, loadSnapshots, saveSnapshots } from '../cache/folder-snapshot';
import { withLock } from '../files/lock';
import { hasFolder, readBytes, within } from '../files/read';
import { stateOfFile } from '../files/signature';
import { everyFolder, type Folder } from '../kinds/all';
import { RULINGS } from '../kinds/needs';
import { counting, type Progress } from '../progress';
import { Collection } from '../records/collection';
import type { NeedReader } from '../records/need-reader';
import { createRoot, type Store } from '../store';
import { copyNew } from './copy-new';
import { reconcile, type Step, type SyncSide } from './reconcile';

export interface SyncOptions {
  dryRun?: boolean | undefined;
  onProgress?: Progress | undefined;
  /** Told as each step is done, so that a failure later does not hide it. */
  onStep(step: Step): void;
}

type Sides = [SyncSide<object, object>, ...SyncSide<object, object>[]];

/** Other writers get their turn this often, and no lock grows old enough to look stale. */
const HOLD_LOCKS_MS = 200;
const TURN_MS = 15;
const WORTH_A_BATCH = 8;
/** Rulings never change, so a peer's older ones are known by name. Its own `tick` or `check` finds damage to them. */
const PEER_RULINGS = 500;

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
  if (dryRun || !theirs || names.length < WORTH_A_BATCH) return names;
  const left = copyNew(theirs, ours, names, onStep, onProgress);
  return theirs.isRemote ? left : copyNew(ours, theirs, left, onStep, onProgress);
}

export function reconcileAll(sides: Sides, unequal: string[], options: SyncOptions): void {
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
      const until = performance.now() + HOLD_LOCKS_MS;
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

/** Only the files that changed on either side since the last sync, and those that it left unequal, are read. */
function syncFolder(sides: Sides, peer: Store, options: SyncOptions): void {
  const { store, collection } = sides[0];
  const cacheFile = `${store.cache}/peers/${fingerprint([peer.root, collection.folder])}`;
  const kept = loadSnapshots<string[]>(cacheFile);
  const snapshots = sides.map((side) =>
    side.collection.snapshot(side.store === peer && collection.kind === RULINGS ? PEER_RULINGS : undefined),
  );
  const changed = snapshots.flatMap((snapshot, at) => changedBetween(kept?.snapshots[at] ?? EMPTY_SNAPSHOT, snapshot));
  if (changed.length === 0 && !kept?.note.length) return;
  const files = changed.concat(kept?.note ?? []);
  const copied = new Set(sides.flatMap((side) => side.collection.namesWithCopies()));
  const names = [...new Set(files.flatMap((file) => collection.nameIn(file) ?? []).concat([...copied]))].sort();
  const unequal: string[] = [];
  for (const name of counting(names, options.onProgress)) {
    if (copied.has(name) || !haveSameBytes(store, peer, collection.fileOf(name))) unequal.push(name);
  }
  const strays = sides.flatMap((side) =>
    side.collection.strays().map(({ file, problem }) => ({ root: side.store.root, file, problem })),
  );
  for (const stray of strays) options.onStep({ action: 'unreadable', ...stray });
  reconcileAll(sides, unequal, options);
  const present = new Set(unequal.length > 0 ? sides.flatMap((side) => side.collection.names()) : []);
  const left = unequal.filter((name) => present.has(name)).map((name) => name + collection.kind.extension);
  if (!options.dryRun) saveSnapshots(cacheFile, { note: left.concat(strays.map(({ file }) => file)), snapshots });
}

/** Reconciles two stores. `ours` is a listing of the first one's needs and rulings, which are many. */
export function syncPair(ours: NeedReader, peer: Store, options: SyncOptions): void {
  const { store } = ours;
  const listed: Collection<object>[] = Object.values(ours.listed());
  for (const { kind, folder } of everyFolder(store, peer)) {
    const collection = listed.find((each) => each.folder === folder) ?? new Collection(store, kind, folder);
    syncFolder(
      [
        { store, collection },
        { store: peer, collection: new Collection(peer, kind, folder) },
      ],
      peer,
      options,
    );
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
    for (const side of sides) {
      for (const { file, problem } of side.collection.strays())
        options.onStep({ action: 'unreadable', root: side.store.root, file, problem });
    }
    reconcileAll(sides, unequal, options);
  }
}
