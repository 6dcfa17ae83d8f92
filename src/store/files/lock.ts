import { closeSync, mkdirSync, openSync, renameSync, rmSync } from 'node:fs';
import { errnoOf, NeedsError } from '../../domain/errors';
import { uniqueWord } from '../../system/files/atomic-write';
import { pause } from '../../system/sleep';
import type { Store } from '../store';
import { listFolder, pathOf } from './read';
import { ensureFolder, removeEmptyFolder, removeFile } from './write';

// A lock is a directory that holds its owner's token. It is taken by renaming a directory into place, which fails
// while a token is there. A stale lock is broken by removing that one token, so two waiters can never break each
// other's fresh lock, as they can with a lock file. Staleness is what a waiter sees on its own clock: pids and file
// times mean nothing in a folder that other machines and sandboxes share.

const STALE_AFTER_MS = 4000;
const GIVE_UP_AFTER_MS = 120_000;
const BUSY = ['ENOTEMPTY', 'EEXIST', 'EPERM'];

function elapsedMs(): number {
  return process.uptime() * 1000;
}

function tryToTake(store: Store, candidate: string, lock: string): boolean {
  try {
    renameSync(pathOf(store, candidate), pathOf(store, lock));
    return true;
  } catch (error) {
    if (errnoOf(error) === 'ENOTDIR') removeFile(store, lock);
    else if (!BUSY.includes(errnoOf(error) ?? '')) throw error;
    return false;
  }
}

function breakIfStale(store: Store, lock: string, firstSeen: Map<string, number>): void {
  for (const token of listFolder(store, lock)) {
    const since = firstSeen.get(token) ?? elapsedMs();
    firstSeen.set(token, since);
    if (elapsedMs() - since > STALE_AFTER_MS)
      rmSync(pathOf(store, `${lock}/${token}`), { recursive: true, force: true });
  }
  removeEmptyFolder(store, lock);
}

function take(store: Store, lock: string): string {
  const token = uniqueWord();
  const candidate = `locks/.${token}.tmp`;
  ensureFolder(store, 'locks');
  mkdirSync(pathOf(store, candidate));
  try {
    closeSync(openSync(pathOf(store, `${candidate}/${token}`), 'wx'));
    const firstSeen = new Map<string, number>();
    for (const start = elapsedMs(); !tryToTake(store, candidate, lock); pause(2 + Math.random() * 15)) {
      if (elapsedMs() - start > GIVE_UP_AFTER_MS) {
        throw new NeedsError('fault', `${pathOf(store, lock)} stayed locked. Nothing was written.`, 'Try again.');
      }
      breakIfStale(store, lock, firstSeen);
    }
    return `${lock}/${token}`;
  } catch (error) {
    rmSync(pathOf(store, candidate), { recursive: true, force: true });
    throw error;
  }
}

/** Runs `work` as the only writer of a folder. It must write through the store that it is given. */
export function withLock<T>(store: Store, folder: string, work: (locked: Store) => T): T {
  const lock = `locks/${folder.replaceAll('/', '-') || 'top'}`;
  if (store.locks.some((token) => token.startsWith(pathOf(store, `${lock}/`)))) return work(store);
  const token = take(store, lock);
  try {
    return work({ ...store, locks: [...store.locks, pathOf(store, token)] });
  } finally {
    removeFile(store, token);
    removeEmptyFolder(store, lock);
  }
}
