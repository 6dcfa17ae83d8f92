import { realpathSync } from 'node:fs';
import { fingerprint } from '../domain/hash';
import { pause } from '../system/pause';
import { readCachedJson, writeCachedJson } from './cache';
import type { Progress } from './cases';
import { everyFolder, type Folder } from './kinds/all';
import { withLock } from './lock';
import { isUnchanged, MISSING, readBytes, signatureOf, UNSETTLED } from './read-files';
import { reconcile, type Side, type Step } from './reconcile';
import { Shelf } from './shelf';
import { createRoot, type Store } from './store';

export interface SyncOptions {
  dryRun?: boolean | undefined;
  onProgress?: Progress | undefined;
  /** Told as each step is done, so that a failure later does not hide it. */
  onStep(step: Step): void;
}

type Sides = [Side<object, object>, ...Side<object, object>[]];

/** Other writers get their turn this often, and no lock grows old enough to look stale. */
const HOLD_LOCKS_MS = 200;
const TURN_MS = 15;

function withLocks<T>(sides: Sides, work: (locked: Sides) => T): T {
  for (const { store } of sides) createRoot(store);
  // One order everywhere, or two syncs in opposite directions would each wait for the other.
  const order = sides.toSorted((a, b) => (realpathSync(a.store.root) < realpathSync(b.store.root) ? -1 : 1));
  const lockFrom = (index: number, locked: Sides): T => {
    const side = order[index];
    if (!side) return work(locked);
    return withLock(side.store, side.shelf.folder, (store) =>
      lockFrom(index + 1, locked.map((each) => (each === side ? { ...side, store } : each)) as Sides),
    );
  };
  return lockFrom(0, sides);
}

function sidesOf(stores: [Store, ...Store[]], { kind, folder }: Folder): Sides {
  return stores.map((store) => ({ store, shelf: new Shelf(store, kind, folder) })) as Sides;
}

function reconcileAll(sides: Sides, names: string[], { dryRun, onProgress, onStep }: SyncOptions): void {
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
  for (const folder of everyFolder(store)) {
    const sides = sidesOf([store], folder);
    reconcileAll(sides, sides[0].shelf.namesWithCopies(), options);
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

/** Reconciles two stores. The cache remembers the files that were last found equal, to spare reading them again. */
export function syncPair(store: Store, peer: Store, options: SyncOptions): void {
  const cacheFile = `${store.cache}/peer-${fingerprint(peer.root)}`;
  const known = new Map(readCachedJson<[string, string][]>(cacheFile));
  const equal = new Map<string, string>();
  let hasNews = false;
  const isEqual = (file: string): boolean => {
    const pair = [signatureOf(store, file), signatureOf(peer, file)];
    const signature = pair.includes(UNSETTLED) ? UNSETTLED : pair.join(' ');
    const isKnown = isUnchanged(known.get(file), signature);
    if (!isKnown && (pair.includes(MISSING) || !haveSameBytes(store, peer, file))) return false;
    hasNews ||= !isKnown;
    equal.set(file, signature);
    return true;
  };
  for (const folder of everyFolder(store, peer)) {
    const sides = sidesOf([store, peer], folder);
    const copied = new Set(sides.flatMap(({ shelf }) => shelf.namesWithCopies()));
    const names = [...new Set(sides.flatMap(({ shelf }) => shelf.names()))];
    for (const { store, shelf } of sides) {
      for (const { file, problem } of shelf.strays())
        options.onStep({ action: 'unreadable', root: store.root, file, problem });
    }
    reconcileAll(
      sides,
      names.filter((name) => copied.has(name) || !isEqual(sides[0].shelf.fileOf(name))),
      options,
    );
  }
  if (hasNews) writeCachedJson(cacheFile, [...equal]);
}
