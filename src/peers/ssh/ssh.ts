import type { Local, Peer, PeerState } from '../peer';
import { parseAddress } from './address';
import { talkBlocking } from './blocking';
import { Client, type Talk } from './client';
import type { Send } from './frames';
import { talkLive } from './live';

/** A store on an ssh host, where `needs serve-peer` is the other end. */
export function sshPeer(target: string): Peer {
  const syncOnce = (local: Local): PeerState | undefined => {
    const { store, env, refill, options } = local;
    let state: PeerState | undefined;
    talkBlocking(env, parseAddress(target), function* (send: Send): Talk<void> {
      const client = new Client(target, { store, env, merge: (work) => work(local) }, send);
      yield* client.start({ dryRun: options.dryRun, refill });
      state = client.state;
    });
    for (const each of state?.unreadable ?? []) options.onStep({ action: 'unreadable', root: target, ...each });
    return state;
  };
  return { syncOnce, stayLive: async (link) => talkLive(link, target, parseAddress(target)) };
}
