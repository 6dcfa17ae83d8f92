import { orNothing } from '../../domain/errors';
import { fingerprint } from '../../domain/hash';
import { EMPTY_SNAPSHOT, type FolderSnapshot, loadSnapshots, saveSnapshots } from '../cache/folder-snapshot';
import { readBytes, within } from '../files/read';
import { everyFolder } from '../kinds/all';
import type { Progress } from '../progress';
import { Collection, type Unreadable, unreadableOf } from '../records/collection';
import type { Store } from '../store';

// Two stores find their differences without listing their records to each other. Each record's file has a hash, and
// a bucket's digest is the sum of its files' hashes. Only a bucket whose digests differ is split, or listed.

export const PARTS = 64;
/** The whole store is the one bucket of level 0. */
export const DEEPEST_LEVEL = 4;
const HASH_BYTES = 6;
const MODULUS = 2 ** (8 * HASH_BYTES);
/** The hash of a file that is no record's own. */
const NO_RECORD = 0;

export type Entry = [file: string, hash: number];

export function hashOf(file: string, bytes: Uint8Array): number {
  const { createHash } = require('node:crypto') as typeof import('node:crypto');
  return createHash('sha256').update(`${file}\0`).update(bytes).digest().readUIntBE(0, HASH_BYTES) || 1;
}

/** FNV-1a, without its weak low bits. */
function bucketOf(file: string, level: number): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < file.length; at++) hash = Math.imul(hash ^ file.charCodeAt(at), 0x01000193);
  return (hash >>> 8) % PARTS ** level;
}

/** The buckets of the next level that make up this one. */
export function partsOf(level: number, bucket: number): number[] {
  return Array.from({ length: PARTS }, (_, part) => bucket + part * PARTS ** level);
}

function hashOfFile(collection: Collection<object>, listed: string): number {
  const name = collection.nameIn(listed);
  if (name === undefined || name + collection.kind.extension !== listed) return NO_RECORD;
  const file = collection.fileOf(name);
  const bytes = orNothing(() => readBytes(collection.store, file));
  // What cannot be opened differs from every peer's file, so it is asked for, and its problem is then told.
  return bytes ? hashOf(file, bytes) : 1 + Math.floor(Math.random() * (MODULUS - 1));
}

/** The hash of each listed file. Only those whose signatures have changed are read. */
function hashesOf(collection: Collection<object>, onProgress: Progress | undefined): Float64Array {
  const cacheFile = `${collection.store.cache}/hashes/${fingerprint(collection.folder)}`;
  const [before = EMPTY_SNAPSHOT, cached = EMPTY_SNAPSHOT] = loadSnapshots(cacheFile)?.snapshots ?? [];
  const now = collection.snapshot();
  if (now.files === before.files && now.signatures.every((each, at) => each === before.signatures[at]))
    return cached.signatures;
  const positions = new Map(before.files.split('/').map((file, at) => [file, at]));
  const hashes = Float64Array.from(collection.files, (file, at) => {
    if (at % 256 === 255) onProgress?.(at, collection.files.length);
    const old = positions.get(file) ?? -1;
    return before.signatures[old] === now.signatures[at] ? (cached.signatures[old] ?? 1) : hashOfFile(collection, file);
  });
  onProgress?.(hashes.length, hashes.length);
  const packed: FolderSnapshot = { files: '', signatures: hashes };
  saveSnapshots(cacheFile, { note: null, snapshots: [now, packed] });
  return hashes;
}

/** The records of a store at one moment. */
export class Inventory {
  readonly strays: Unreadable[];
  private readonly folders: { collection: Collection<object>; hashes: Float64Array }[];
  private readonly levels: Map<number, Entry[]>[] = [];

  constructor(store: Store, onProgress?: Progress) {
    this.folders = everyFolder(store).map(({ kind, folder }) => {
      const collection = new Collection(store, kind, folder);
      return { collection, hashes: hashesOf(collection, onProgress) };
    });
    this.strays = this.folders.flatMap(({ collection }) => collection.strays().map(unreadableOf));
  }

  digest(level: number, bucket: number): number {
    const add = (sum: number, hash: number): number => (sum + hash) % MODULUS;
    if (level === 0) return this.folders.reduce((sum, { hashes }) => hashes.reduce(add, sum), 0);
    return this.entries(level, bucket).reduce((sum, [, hash]) => add(sum, hash), 0);
  }

  entries(level: number, bucket: number): Entry[] {
    this.levels[level] ??= this.sortIntoBuckets(level);
    return this.levels[level].get(bucket) ?? [];
  }

  private sortIntoBuckets(level: number): Map<number, Entry[]> {
    const buckets = new Map<number, Entry[]>();
    for (const { collection, hashes } of this.folders) {
      hashes.forEach((hash, at) => {
        if (hash === NO_RECORD) return;
        const file = within(collection.folder, collection.files[at] as string);
        const bucket = bucketOf(file, level);
        if (!buckets.get(bucket)?.push([file, hash])) buckets.set(bucket, [[file, hash]]);
      });
    }
    return buckets;
  }
}
