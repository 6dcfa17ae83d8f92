import { type Carrier, carrierOf } from '../../peers/target';
import { isLive, readPeerNote } from '../../system/peer-notes';
import type { Context } from '../context/context';

export interface PeerView {
  target: string;
  carrier: Carrier;
  /** A link holds it in step at this moment. */
  live: boolean;
  /** The last try failed, or the link that held it has gone quiet. */
  failing: boolean;
  /** The hosts that work there, as far as a sync has shown. */
  hosts: string[];
  lastSuccess: string | null;
  /** It is kept after the peer has come back. */
  lastFailure: { at: string; cause: string } | null;
}

export function viewOfPeer({ env, store, now }: Context, target: string): PeerView {
  const note = readPeerNote(env, store.root, target);
  const live = isLive(note, now());
  return {
    target,
    carrier: carrierOf(target),
    live,
    failing: Boolean(note?.failure) || (note?.liveUntil !== undefined && !live),
    hosts: note?.writers ?? [],
    lastSuccess: note?.syncedAt ?? null,
    lastFailure: note?.lastFailure ?? null,
  };
}

/** From this machine's notes alone: it reaches for no peer. */
export function listPeers(context: Context): PeerView[] {
  return [...new Set(context.config.peers)].map((target) => viewOfPeer(context, target));
}
