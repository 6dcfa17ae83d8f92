import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { NeedsError, orNothing } from '../domain/errors';
import { shellWord } from '../domain/text/shell-words';
import { listFolder } from '../store/files/read';
import { SAFE_NAME, safeName } from '../store/files/safe-name';
import { HOSTS } from '../store/kinds/fleet';
import { Collection } from '../store/records/collection';
import { assertUsable, type Store, storeAt, storeExists } from '../store/store';
import { LIVE_FOR_MS, readPeerNote } from '../system/peer-notes';
import { ourFolder } from '../system/places';
import { rest } from '../system/rest';
import { keepFolderLive } from './live-folder';
import type { Link, Local, Peer, PeerState } from './peer';
import { EMPTIED } from './target';

function holdsRecords(root: string): boolean {
  return readdirSync(root).some((name) => !name.startsWith('.') && name !== 'lost+found');
}

/** The store at `root`, or nothing where that is our own: one config may serve every machine. */
export function openFolder(
  { store, env }: Pick<Local, 'store' | 'env'>,
  root: string,
  refill = false,
): Store | undefined {
  if (root === store.root) return undefined;
  if (!existsSync(root)) {
    throw new NeedsError('fault', `The peer ${root} is missing.`, 'Mount it, or create the directory if it is new.');
  }
  if (existsSync(store.root) && realpathSync(root) === realpathSync(store.root)) return undefined;
  const peer = storeAt(root, store.host, ourFolder(env, 'CACHE'), true);
  assertUsable(peer);
  const note = readPeerNote(env, store.root, root);
  if (!refill && (note?.heldStore || note?.writers.length) && !holdsRecords(root)) {
    const hint = `Mount it. If it was emptied on purpose, run \`needs sync --refill ${shellWord(root)}\`.`;
    throw new NeedsError('fault', `The peer ${root} ${EMPTIED}, as a mount point is when its disk is gone.`, hint);
  }
  if (storeExists(peer)) return peer;
  throw new NeedsError('fault', `${root} is neither a store nor empty.`, 'Name a store, or an empty directory.');
}

/** The hosts that work in a store's own folder. For a folder that only passes records on, those whose records it has. */
function hostsAt(peer: Store): string[] {
  const writers = listFolder(peer, 'events').filter((name) => SAFE_NAME.test(name));
  if (writers.length > 0) return writers;
  return new Collection(peer, HOSTS).records().flatMap(({ host }) => (host === peer.host ? [] : safeName(host)));
}

export function stateOfFolder(peer: Store): PeerState {
  return {
    writers: orNothing(() => hostsAt(peer)) ?? [],
    holdsRecords: orNothing(() => holdsRecords(peer.root)) ?? false,
  };
}

/** A store in a folder of this machine, such as a mounted disk. */
export function directoryPeer(root: string): Peer {
  const syncOnce = (local: Local): PeerState | undefined => {
    const peer = openFolder(local, root, local.refill);
    if (!peer) return undefined;
    local.mergeWith(peer);
    return stateOfFolder(peer);
  };
  const stayLive = async (link: Link): Promise<void> => {
    const peer = openFolder(link, root);
    if (peer) return keepFolderLive(link, peer, () => stateOfFolder(openFolder(link, root) ?? peer));
    // Our own store, under another path, is always in step.
    for (; !link.signal.aborted; await rest(LIVE_FOR_MS / 5, link.signal))
      link.inStep({ writers: [], holdsRecords: false });
  };
  return { syncOnce, stayLive };
}
