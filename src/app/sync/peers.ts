import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { NeedsError } from '../../domain/errors';
import { shellWord } from '../../domain/text/shell-words';
import { assertUsable, type Store, storeAt, storeExists } from '../../store/store';
import { readPeerNote } from '../../system/peer-notes';
import { ourFolder } from '../../system/places';
import type { Context } from '../context/context';

export const EMPTIED = 'held a store, and is now empty';

export function holdsRecords(root: string): boolean {
  return readdirSync(root).some((name) => !name.startsWith('.') && name !== 'lost+found');
}

/** The store at `root`, or nothing where that is our own: one config may serve every machine. */
export function openPeer({ store, env }: Context, root: string, refill = false): Store | undefined {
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
