import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { NeedsError } from '../../domain/errors';
import { assertUsable, FORMAT_FILE, type Store, storeAt } from '../../store/store';
import { ourFolder } from '../../system/places';
import type { Context } from '../context';

const STORE_ENTRIES = [FORMAT_FILE, 'needs', 'rulings', 'substates.json', 'board', 'sessions', 'hosts', 'marks'];

/** A mistyped path must not fill somebody's home or project with records. */
function assertStoreOrEmpty(root: string): void {
  const entries = readdirSync(root).filter((name) => !name.startsWith('.') && name !== 'lost+found');
  if (entries.length === 0 || entries.some((name) => STORE_ENTRIES.includes(name))) return;
  throw new NeedsError('fault', `${root} is neither a store nor empty.`, 'Name a store, or an empty directory.');
}

/** The store at `root`, or nothing where that is our own: one config may serve every machine. */
export function openPeer({ store, env }: Context, root: string): Store | undefined {
  if (root === store.root) return undefined;
  if (!existsSync(root)) {
    throw new NeedsError('fault', `The peer ${root} is missing.`, 'Mount it, or create the directory if it is new.');
  }
  if (existsSync(store.root) && realpathSync(root) === realpathSync(store.root)) return undefined;
  const peer = storeAt(root, store.host, ourFolder(env, 'CACHE'), true);
  assertUsable(peer);
  assertStoreOrEmpty(root);
  return peer;
}
