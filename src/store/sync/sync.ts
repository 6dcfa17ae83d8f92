import { realpathSync } from 'node:fs';
import { basename } from 'node:path';
import { fingerprint } from '../../domain/hash';
import { HOUR } from '../../domain/time';
import { pause } from '../../system/sleep';
import { readCache, writeCache } from '../cache/cache-file';
import { isLogged } from '../cache/change-log';
import { otherFilesOf } from '../cache/listing';
import { withLock } from '../files/lock';
import { hasFolder, readBytes, within } from '../files/read';
import { stateOfFile } from '../files/signature';
import { everyFolder, type Folder } from '../kinds/all';
import type { Progress } from '../progress';
import { Collection } from '../records/collection';
import { createRoot, type Store } from '../store';
import { copyNew } from './copy-new';
import { hintsOf } from './inventory';
import { type Hints, Ledger } from './ledger';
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
  // A batch is not logged, so in a large folder it costs the next sync a look at every file.
  const least = isLogged(ours.store, ours.collection.folder) ? 8 * WORTH_A_BATCH : WORTH_A_BATCH;
  if (dryRun || !theirs || names.length < least) return names;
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
    const collection = new Collection(store, kind, folder, otherFilesOf({ ...store, trustsLog: true }, folder));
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

/** The records whose hashes differ, each with a key that changes when either side's file does. */
function differences(ours: Ledger, theirs: Ledger): Map<string, string> {
  const found = new Map<string, string>();
  for (const part of Object.keys({ ...ours.pages, ...theirs.pages })) {
    if (ours.pages[part]?.digest === theirs.pages[part]?.digest) continue;
    const there = new Map(theirs.entries(part));
    for (const [file, hash] of ours.entries(part)) {
      if (there.get(file) !== hash) found.set(file, `${hash}:${there.get(file) ?? ''}`);
      there.delete(file);
    }
    for (const [file, hash] of there) found.set(file, `:${hash}`);
  }
  return found;
}

function* ledgersOf(store: Store, peer: Store, onProgress?: Progress): Generator<[Ledger, Ledger]> {
  const ours = { ...store, trustsLog: true };
  const hints = hintsOf(store);
  const hintsForPeer: Hints = () => ({ live: hints().live, scans: {} });
  for (const place of everyFolder(store, peer))
    yield [new Ledger(ours, place, hints, onProgress), new Ledger(peer, place, hintsForPeer, onProgress)];
}

/** The files that differ between two stores, in the order of a sync. */
export function unequalFiles(store: Store, peer: Store): string[] {
  return Array.from(ledgersOf(store, peer), (ledgers) => [...differences(...ledgers).keys()]).flat();
}

/** An expired record that only one side has calls for nothing. Such a difference is read again only once an hour. */
function syncFolder(sides: Sides, peer: Store, unequal: Map<string, string>, options: SyncOptions): void {
  const { store, collection } = sides[0];
  const cacheFile = `${store.cache}/settled/${fingerprint([peer.root, collection.folder])}`;
  const before = unequal.size > 0 ? (readCache(cacheFile)?.toString() ?? '') : '';
  const hour = String(Math.floor(Date.now() / HOUR));
  const settled = new Set(before.startsWith(hour) ? before.split(' ') : []);
  const names = new Set(sides.flatMap((side) => side.collection.namesWithCopies()));
  for (const [file, key] of unequal) if (!settled.has(key)) names.add(basename(file, collection.kind.extension));
  const onStep = (step: Step): void => {
    unequal.delete(step.file);
    options.onStep(step);
  };
  reportStrays(sides, options);
  reconcileAll(sides, [...names].sort(), { ...options, onStep });
  const canRest = collection.kind.expiresAt && unequal.size > 0 && !options.dryRun;
  const after = [hour, ...unequal.values()].join(' ');
  if (canRest && after !== before) writeCache(cacheFile, () => Buffer.from(after));
}

function reportStrays(sides: Sides, { onStep }: SyncOptions): void {
  for (const { store, collection } of sides) {
    for (const { file, problem } of collection.strays())
      onStep({ action: 'unreadable', root: store.root, file, problem });
  }
}

/** Reconciles two stores. */
export function syncPair(store: Store, peer: Store, options: SyncOptions): void {
  for (const [ours, theirs] of ledgersOf(store, peer, options.onProgress)) {
    const sides: Sides = [
      { store, collection: ours.collection },
      { store: peer, collection: theirs.collection },
    ];
    syncFolder(sides, peer, differences(ours, theirs), options);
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
