import { chmodSync, existsSync, mkdirSync, readdirSync, statfsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { FORMAT, storeSchema } from '../../schemas/store';
import { messageOf, NeedsError, orNothing } from '../domain/errors';
import { fingerprint } from '../domain/hash';
import { ourFolder } from '../system/files/places';
import { pathOf, readBytes } from '../system/files/rooted-files';
import type { Environment } from '../system/programs/run';
import { decodeRecord } from './codec/records';

export interface Prover {
  /** Locates the state folder. */
  env: Environment;
  /** The receipts for this store, in the state folder. */
  folder: string;
  /** The config's `trustStore`. */
  trustsStore: boolean;
}

/** A store as one host sees it. */
export interface Store {
  readonly root: string;
  readonly host: string;
  /** This host in this directory, as version vectors name it. */
  readonly writer: string;
  /** Where its disposable index lives, outside the store. */
  readonly cache: string;
  /** Somebody named this directory, so its parent must exist: a missing one may be an unmounted disk. */
  readonly isNamed: boolean;
  /** The locks that this process owns, each as the path of its token. */
  readonly locks: readonly string[];
  /** What proves the person's word on this machine. A peer's store has none, as nothing acts on it. */
  readonly prover?: Prover;
  /** Told when a write finds a rival version of its record, and sets the loser aside. */
  readonly onConflict?: (file: string) => void;
}

export const FORMAT_FILE = 'store.json';

function isDirectory(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats || stats.isDirectory()) return stats !== undefined;
  throw new NeedsError('fault', `${path} is not a directory.`, 'A store is a directory. Name another one.');
}

const RECORD_PLACES = ['needs', 'rulings', 'substates.json', 'board', 'sessions', 'hosts', 'marks'];

/** False for somebody's home or project, which a mistyped path may name. */
function isStoreOrEmpty(root: string): boolean {
  const entries = readdirSync(root).filter((name) => !name.startsWith('.') && name !== 'lost+found');
  return entries.length === 0 || entries.some((name) => name === FORMAT_FILE || RECORD_PLACES.includes(name));
}

export function storeExists(store: Store): boolean {
  if (existsSync(pathOf(store, FORMAT_FILE))) return true;
  if (isDirectory(store.root)) return isStoreOrEmpty(store.root);
  if (!store.isNamed || isDirectory(dirname(store.root))) return false;
  throw new NeedsError(
    'fault',
    `The store ${store.root} cannot be reached: its parent directory is missing.`,
    'Mount the disk, correct the path, or create the parent directory.',
  );
}

function formatOf(store: Store): number {
  try {
    const bytes = readBytes(store, FORMAT_FILE);
    return bytes ? decodeRecord(bytes, storeSchema, '.json').format : 1;
  } catch (error) {
    const file = pathOf(store, FORMAT_FILE);
    const hint = `Check its permissions. It should hold {"format": ${FORMAT}}.`;
    throw new NeedsError('fault', `The store cannot be read. ${file}: ${messageOf(error)}`, hint);
  }
}

/** Throws unless this program may read and write the store. One that does not exist yet passes. */
export function assertUsable(store: Store): void {
  const format = storeExists(store) ? formatOf(store) : FORMAT;
  if (format <= FORMAT) return;
  const message = `The store ${store.root} has format ${format}, newer than this program's format ${FORMAT}.`;
  throw new NeedsError('fault', message, 'Upgrade needs on this machine. Nothing was written.');
}

export function storeAt(root: string, host: string, cacheHome: string, isNamed: boolean): Store {
  const writer = `${host}-${fingerprint(root, 6)}`;
  return { root, host, writer, cache: join(cacheHome, 'stores', fingerprint(root)), isNamed, locks: [] };
}

/** Setgid, or open to everyone's writing: somebody set the folder up to be shared. */
const SHARED_BITS = 0o2002;

/** Records contain source code, so a new store is its owner's alone. A folder that contains anything keeps its mode. */
export function createRoot(store: Store): void {
  if (!storeExists(store)) mkdirSync(store.root, { recursive: true, mode: 0o700 });
  else if (readdirSync(store.root).length === 0 && (statSync(store.root).mode & SHARED_BITS) === 0) {
    // Some mounts have no modes, and the folder may be another user's.
    orNothing(() => chmodSync(store.root, 0o700));
  }
}

/** It has no block or no inode left. Mounts that do not count one of those say that they have none at all. */
export function isFull(store: Store): boolean {
  try {
    const { blocks, bavail, files, ffree } = statfsSync(store.root);
    return (blocks > 0 && bavail === 0) || (files > 0 && ffree === 0);
  } catch {
    return false;
  }
}

export function withProver(store: Store, env: Environment, trustsStore: boolean): Store & { prover: Prover } {
  const folder = join(ourFolder(env, 'STATE'), 'receipts', fingerprint(store.root));
  return { ...store, prover: { env, folder, trustsStore } };
}

/** In a folder of receipts: says which store they are for. It is written last, once the store exists. */
export function identityFile(receipts: string): string {
  return join(receipts, 'store');
}

export type Progress = (done: number, total: number) => void;

const TELL_EVERY = 500;

/** Goes through items, and tells how far it is now and then. A set may grow on the way. */
export function* counting<T>(items: readonly T[] | ReadonlySet<T>, onProgress: Progress | undefined): Generator<T> {
  const total = (): number => ('size' in items ? items.size : items.length);
  let done = 0;
  for (const item of items) {
    if (done % TELL_EVERY === 0) onProgress?.(done, total());
    done++;
    yield item;
  }
  onProgress?.(total(), total());
}
