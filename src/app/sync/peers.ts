import { existsSync, realpathSync } from 'node:fs';
import { NeedsError } from '../../domain/errors';
import { assertUsable, type Store, storeAt, storeExists } from '../../store/store';
import { ourFolder } from '../../system/places';
import type { Context } from '../context/context';

/** The store at `root`, or nothing where that is our own: one config may serve every machine. */
export function openPeer({ store, env }: Context, root: string): Store | undefined {
  if (root === store.root) return undefined;
  if (!existsSync(root)) {
    throw new NeedsError('fault', `The peer ${root} is missing.`, 'Mount it, or create the directory if it is new.');
  }
  if (existsSync(store.root) && realpathSync(root) === realpathSync(store.root)) return undefined;
  const peer = storeAt(root, store.host, ourFolder(env, 'CACHE'), true);
  assertUsable(peer);
  if (storeExists(peer)) return peer;
  throw new NeedsError('fault', `${root} is neither a store nor empty.`, 'Name a store, or an empty directory.');
}
