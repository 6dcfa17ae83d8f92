import { millis } from '../../domain/time';
import { startTethered } from '../../system/programs/self';
import { isLive, readPeerNote } from '../../system/state/notes';
import type { Context } from '../context/context';

const PACE_MS = 10_000;
const LOOK_EVERY_MS = 1000;

/** The notes are shared, so many waits on one machine sync no more often than one does. */
function isDue({ env, store, now }: Context, target: string, since: number): boolean {
  const note = readPeerNote(env, store.root, target);
  const tries = [note?.syncedAt, note?.lastFailure?.at].flatMap((at) => (at ? millis(at) : []));
  return !isLive(note, now()) && !tries.some((at) => at >= since && Math.abs(now() - at) < PACE_MS);
}

/**
 * Syncs with the peers that no link keeps in step, until the function that it returns is called. Each sync is a process of its
 * own, so a peer that does not answer delays neither the outcome nor the time-out.
 */
export function syncWhileWaiting(context: Context): () => void {
  const { env, store, config, caller, now } = context;
  const peers = config.peers.filter((target) => target !== store.root);
  if (peers.length === 0) return () => {};
  const since = now();
  // In a sandbox the notes cannot be written, so the pace is kept here too.
  const restsUntil = new Map<string, number>();
  const timer = setInterval(() => {
    for (const target of peers) {
      if (performance.now() < (restsUntil.get(target) ?? 0) || !isDue(context, target, since)) continue;
      restsUntil.set(target, Number.POSITIVE_INFINITY);
      const onEnd = (): void => void restsUntil.set(target, performance.now() + PACE_MS);
      startTethered(['sync', '--dir', store.root, target], env, caller.cwd, onEnd);
    }
  }, LOOK_EVERY_MS);
  return () => clearInterval(timer);
}
