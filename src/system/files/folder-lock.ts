import { closeSync, lstatSync, mkdirSync, openSync, readdirSync, renameSync, rmdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { errnoOf, NeedsError, orNothing } from '../../domain/errors';
import { pause } from '../sleep';
import { removeIfThere, uniqueWord } from './atomic-write';

// A lock is a directory that contains its owner's token. It is taken by renaming a directory into place, which fails
// while a token is there. A stale lock is broken by removing that one token, so two waiters can never break each
// other's fresh lock, as they can with a lock file. Staleness is what a waiter sees on its own clock: pids and file
// times mean nothing in a folder that other machines and sandboxes share.

const STALE_AFTER_MS = 4000;
const GIVE_UP_AFTER_MS = 120_000;
const BUSY = ['ENOTEMPTY', 'EEXIST', 'EPERM'];

function elapsedMs(): number {
  return process.uptime() * 1000;
}

function tryToTake(candidate: string, lock: string): boolean {
  try {
    renameSync(candidate, lock);
    return true;
  } catch (error) {
    if (errnoOf(error) === 'ENOTDIR') removeIfThere(lock);
    else if (!BUSY.includes(errnoOf(error) ?? '')) throw error;
    return false;
  }
}

function breakIfStale(lock: string, firstSeen: Map<string, number>): void {
  // A link in the lock's place could lead to files that are not ours to remove.
  const tokens = orNothing(() => (lstatSync(lock).isDirectory() ? readdirSync(lock) : [])) ?? [];
  for (const token of tokens) {
    const since = firstSeen.get(token) ?? elapsedMs();
    firstSeen.set(token, since);
    if (elapsedMs() - since > STALE_AFTER_MS) rmSync(`${lock}/${token}`, { recursive: true, force: true });
  }
  orNothing(() => rmdirSync(lock));
}

/** Waits for the lock at this path, and gives the path of our token. We own the lock while that file exists. */
export function takeLock(lock: string): string {
  const token = uniqueWord();
  const candidate = `${dirname(lock)}/.${token}.tmp`;
  mkdirSync(candidate);
  try {
    closeSync(openSync(`${candidate}/${token}`, 'wx'));
    const firstSeen = new Map<string, number>();
    for (const start = elapsedMs(); !tryToTake(candidate, lock); pause(2 + Math.random() * 15)) {
      if (elapsedMs() - start > GIVE_UP_AFTER_MS) {
        throw new NeedsError('fault', `${lock} stayed locked. Nothing was written.`, 'Try again.');
      }
      breakIfStale(lock, firstSeen);
    }
    return `${lock}/${token}`;
  } catch (error) {
    rmSync(candidate, { recursive: true, force: true });
    throw error;
  }
}

export function releaseLock(token: string): void {
  removeIfThere(token);
  // This fails where a waiter has taken the lock already.
  orNothing(() => rmdirSync(dirname(token)));
}
