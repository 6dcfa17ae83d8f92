import { join } from 'node:path';
import { NeedsError } from '../../domain/errors';
import { fingerprint } from '../../domain/hash';
import { MINUTE, SECOND } from '../../domain/time';
import { writeAtomically } from '../../system/files/atomic-write';
import { ourFolder } from '../../system/files/places';
import { readJsonFile } from '../../system/files/read';
import type { Local } from '../peer';
import { type Branch, commitOn, type Notice } from './branch';
import { type Edit, failure, lock, pushCommit, remoteTip, withClone, writeTree } from './clone';
import type { Clone, Steps } from './commands';
import { remoteFault } from './keys';
import { noteVerified } from './verified';

// Pushing, at most six times a minute to one remote, which is GitHub's advice. Every try counts, and the times lie in
// the state folder, so all of this host's processes share the limit.

const MOST_PUSHES = 6;
/** A second more than a minute, as the remote's clock is not ours. */
const WINDOW_MS = MINUTE + SECOND;
/** The link leaves this long after a push before one that is not pressing, which keeps slots free for those that are. */
const UNHURRIED_MS = 20 * SECOND;
const MOST_RACES = 8;
const WAITS_AT_MOST_MS = 5 * MINUTE;
/** While a sync waits for its slot, it reads the remote this often. */
const LOOK_AGAIN_MS = 5 * SECOND;

interface PushLog {
  times: number[];
  /** Why the last push failed, where that was no lost race. */
  refusal?: { message: string; hint: string } | undefined;
}

/** How one try ended. With neither field, all is pushed. */
export interface Attempt {
  /** The push limit delays our commit for this long. */
  delayMs?: number;
  isRaceLost?: boolean;
}

function logFile({ env, url }: Clone): string {
  return join(ourFolder(env, 'STATE'), 'pushes', `${fingerprint(url)}.json`);
}

function readLog(clone: Clone): PushLog {
  const log = readJsonFile<PushLog>(logFile(clone));
  // A clock that was set back by hours must not stop all pushes for as long.
  const isRecent = (time: number): boolean => Math.abs(Date.now() - time) < WINDOW_MS;
  return { ...log, times: Array.isArray(log?.times) ? log.times.filter(isRecent).sort((a, b) => a - b) : [] };
}

function msUntilSlot({ times }: PushLog, isUnhurried: boolean): number {
  const free = (times.at(-MOST_PUSHES) ?? 0) + WINDOW_MS;
  return Math.max(free, isUnhurried ? (times.at(-1) ?? 0) + UNHURRIED_MS : 0) - Date.now();
}

/** Throws the remote's last refusal, or a host that the push limit keeps from trying again would look in step. */
export function assertNotRefused(clone: Clone): void {
  const { refusal } = readLog(clone);
  if (refusal) throw new NeedsError('fault', refusal.message, refusal.hint);
}

interface Draft {
  branch: Branch;
  edits: Iterable<Edit>;
  notice?: Notice | undefined;
  isUnhurried?: boolean;
}

/** Adds one commit to the branch, if the limit allows. It gives `commit` where that has arrived. */
export function* push(clone: Clone, draft: Draft): Steps<Attempt & { commit?: string }> {
  const { branch, edits, notice, isUnhurried = false } = draft;
  const release = yield* lock(clone, `${logFile(clone)}.lock`);
  try {
    const log = readLog(clone);
    const delayMs = msUntilSlot(log, isUnhurried);
    if (delayMs > 0) return { delayMs };
    const commit = yield* commitOn(branch, yield* writeTree(clone, branch.base, edits), notice);
    const count = (refusal: PushLog['refusal']): void =>
      void writeAtomically(logFile(clone), JSON.stringify({ times: [...log.times, Date.now()], refusal }));
    // The push is logged before it starts, in case of a kill. Its time is moved to its end, as the remote may have
    // counted it that late.
    count(log.refusal);
    const result = yield* pushCommit(clone, commit);
    count(undefined);
    if (result.status === 0) {
      if (branch.key) yield* noteVerified(clone, commit);
      return { commit };
    }
    const error = failure(clone, result);
    count({ message: error.message, hint: error.hint });
    if (result.error) throw error;
    yield { pauseMs: Math.random() * 400 };
    // Only a race is worth another try, and in a race the tip has moved.
    if ((yield* remoteTip(clone)) === branch.tip) throw error;
    count(undefined);
    return { isRaceLost: true };
  } finally {
    release();
  }
}

/** Tries again after a lost race. With `onWait` it also waits for a slot, and lets others use the clone meanwhile. */
export function* retrying<T extends Attempt>(clone: Clone, attempt: () => Steps<T>, onWait: Local['onWait']): Steps<T> {
  const end = performance.now() + WAITS_AT_MOST_MS;
  for (let races = 0, hasTold = false; races < MOST_RACES && performance.now() < end; ) {
    const result = yield* withClone(clone, attempt);
    if (result.isRaceLost) races++;
    else if (!result.delayMs || !onWait) return result;
    else {
      const seconds = Math.ceil(result.delayMs / SECOND);
      if (!hasTold)
        onWait(`Waiting ${seconds} s: a host pushes to a git remote at most ${MOST_PUSHES} times a minute.`);
      hasTold = true;
      yield { pauseMs: Math.min(result.delayMs, LOOK_AGAIN_MS) };
    }
  }
  throw remoteFault(clone, 'was too busy to take our push. Nothing is lost.', 'Try again.');
}
