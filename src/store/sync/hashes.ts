import { orNothing } from '../../domain/errors';
import { EMPTY_SNAPSHOT, type FolderSnapshot, loadSnapshots, namesOf, saveSnapshots } from '../cache/folder-snapshot';
import { readBytes, within } from '../files/read';
import { MISSING } from '../files/signature';
import type { Store } from '../store';

const HASH_BYTES = 6;
const MODULUS = 2 ** (8 * HASH_BYTES);

export function hashOf(file: string, bytes: Uint8Array): number {
  const { createHash } = require('node:crypto') as typeof import('node:crypto');
  return createHash('sha256').update(`${file}\0`).update(bytes).digest().readUIntBE(0, HASH_BYTES) || 1;
}

/** The digest of some files is the sum of their hashes, so digests add up too. */
export function digestOf(hashes: Iterable<number>): number {
  let sum = 0;
  for (const hash of hashes) sum = (sum + hash) % MODULUS;
  return sum;
}

/** Files of one folder, each with the hash that it had under its signature. A file that is gone has the hash 0. */
export interface Page extends FolderSnapshot {
  hashes: Float64Array;
}

export function loadPage(cacheFile: string): Page {
  const [seen = EMPTY_SNAPSHOT, hashed = EMPTY_SNAPSHOT] = loadSnapshots(cacheFile)?.snapshots ?? [];
  return { ...seen, hashes: hashed.signatures };
}

export function savePage(cacheFile: string, page: Page): void {
  saveSnapshots(cacheFile, { note: null, snapshots: [page, { files: '', signatures: page.hashes }] });
}

/** Reads the files whose signatures are not those of `old`, and gives `old` itself where there is none. */
export function revisedPage(store: Store, folder: string, old: Page, now: FolderSnapshot, onRead: OnRead): Page {
  const { files, signatures } = now;
  if (files === old.files && signatures.every((each, at) => each === old.signatures[at])) return old;
  const positions = files === old.files ? undefined : new Map(namesOf(old).map((name, at) => [name, at]));
  const hashes = Float64Array.from(namesOf(now), (name, at) => {
    const was = positions ? (positions.get(name) ?? -1) : at;
    if (signatures[at] === old.signatures[was]) return old.hashes[was] as number;
    if (signatures[at] === MISSING) return 0;
    const file = within(folder, name);
    const bytes = orNothing(() => readBytes(store, file));
    // What cannot be opened differs from every peer's file, so it is asked for, and its problem is then told.
    const hash = bytes ? hashOf(file, bytes) : 1 + Math.floor(Math.random() * (MODULUS - 1));
    if (!bytes) signatures[at] = Number.NaN;
    onRead(name, was >= 0 && hash !== old.hashes[was]);
    return hash;
  });
  return { files, signatures, hashes };
}

type OnRead = (name: string, isAltered: boolean) => void;
