import { SECOND } from '../../domain/time';
import { rest } from '../../system/rest';
import type { Link, Local, Peer, PeerState } from '../peer';
import { cloneFor, remoteTip } from './clone';
import { blockOn, waitOn } from './commands';
import { type Exchanged, exchange, type Syncer } from './exchange';
import { isPressing } from './heartbeats';

/** The remote is asked this often. */
const POLL_MS = 5 * SECOND;
const PRESSING_MS = SECOND / 2;

/** A branch of a git remote, by way of a private clone in the cache. */
export function gitPeer(target: string): Peer {
  const syncOnce = (local: Local): PeerState => {
    const clone = cloneFor(target, local);
    const { store, refill, onWait } = local;
    return blockOn(clone, exchange(clone, { store, refill, onWait, merge: (work) => work(local) })).state;
  };

  const stayLive = async (link: Link): Promise<void> => {
    const clone = cloneFor(target, link);
    const { store, signal } = link;
    let [hasChanged, mustHurry] = [true, false];
    let last: Exchanged | undefined;
    let slotAt = Number.POSITIVE_INFINITY;
    const merge: Syncer['merge'] = (work) => {
      [hasChanged, mustHurry] = [false, false];
      return link.merge(work);
    };
    const stopWatching = link.onChange((files) => {
      hasChanged = true;
      mustHurry ||= files.some(isPressing);
    });
    try {
      while (!signal.aborted) {
        const hasWork = hasChanged || performance.now() >= slotAt;
        if (!last || hasWork || last.tip !== (await waitOn(clone, remoteTip(clone), signal))) {
          last = await waitOn(clone, exchange(clone, { store, merge, isLink: true }), signal);
          slotAt = performance.now() + (last.heldMs ?? Number.POSITIVE_INFINITY);
        }
        // An ask or a ruling may have been written while git ran.
        link.inStep(mustHurry ? { ...last.state, isBehind: true } : last.state);
        const nextAt = Math.min(performance.now() + POLL_MS, slotAt);
        do await rest(PRESSING_MS, signal);
        while (!mustHurry && !signal.aborted && performance.now() < nextAt);
      }
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      stopWatching();
    }
  };

  return { syncOnce, stayLive };
}
