import { orNothing } from '../../domain/errors';
import { Feed } from '../../system/files/feed';
import { readBytes, within } from '../../system/files/rooted-files';
import { hasLog } from '../../system/files/write-log';
import { Index } from '../index/index';
import { watchedNeedFiles } from '../index/needs';
import { everyFolder, type Folder, NEEDS, RULINGS } from '../kinds/all';
import { Collection, type Unreadable, unreadableOf } from '../records/collection';
import type { Progress, Store } from '../store';

// Two stores find their differences without listing their records to each other. Each record's file has a hash, and
// a bucket's digest is the sum of its files' hashes. Only a bucket whose digests differ is split, or listed. A bucket of
// level 1 is made of whole pages of the index, so the other pages are never opened.

const HASH_BYTES = 6;
const MODULUS = 2 ** (8 * HASH_BYTES);
/** Each sync looks at every file of a folder that has no more than this. */
const FEW = 1000;
const NEWEST_RULINGS = 500;

export const PARTS = 64;
/** The whole store is the one bucket of level 0. */
export const DEEPEST_LEVEL = 4;

type Entry = [file: string, hash: number];

interface Total {
  digest: number;
  size: number;
}

export function hashOf(file: string, bytes: Uint8Array): number {
  const { createHash } = require('node:crypto') as typeof import('node:crypto');
  return createHash('sha256').update(`${file}\0`).update(bytes).digest().readUIntBE(0, HASH_BYTES) || 1;
}

/** The digest of some files is the sum of their hashes, so digests add up too. */
function digestOf(hashes: readonly number[]): number {
  return hashes.reduce((sum, hash) => (sum + hash) % MODULUS, 0);
}

/** FNV-1a, without its weak low bits. */
function scatter(text: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash >>> 8;
}

/** The buckets of the next level that make up this one. */
export function partsOf(level: number, bucket: number): number[] {
  return Array.from({ length: PARTS }, (_, part) => bucket + part * PARTS ** level);
}

/** The hash of each record's own file in one folder. A folder peer's hashes are in our cache too. */
export class FolderHashes {
  readonly feed: Feed;
  /** The folder for a merge. */
  readonly collection: Collection<object>;
  private readonly index: Index<number, Total>;

  /** `watched` gives the needs whose edits in place must not wait for their page's turn. */
  constructor(
    store: Store,
    readonly place: Folder,
    watched: () => string[],
    onProgress?: Progress,
  ) {
    const feed = new Feed(store, place.kind, place.folder);
    this.feed = feed;
    if (feed.isLarge && feed.size <= FEW) feed.sweep();
    else if (feed.isLarge) {
      if (place.kind === NEEDS) feed.check(watched());
      // A sync tool may still be writing one of the newest rulings.
      if (place.kind === RULINGS) feed.check(feed.files(feed.keys().at(-1) ?? '').slice(-NEWEST_RULINGS));
      feed.takeTurns();
    }
    this.collection = new Collection(store, place.kind, place.folder, feed);
    const read = (name: string) => {
      const file = this.collection.fileOf(name);
      const bytes = orNothing(() => readBytes(store, file));
      // What cannot be opened differs from every peer's file, so it is asked for, and its problem is then told.
      return bytes
        ? { value: hashOf(file, bytes) }
        : { value: Math.ceil(Math.random() * (MODULUS - 1)), isVolatile: true };
    };
    const summarise = (hashes: number[]): Total => ({ digest: digestOf(hashes), size: hashes.length });
    this.index = new Index({ feeds: [feed], onProgress }, { name: 'hashes', read, summarise }).refresh();
  }

  keys(): string[] {
    return this.index.keys();
  }

  total(key: string): Total {
    const { digest = 0, size = 0 } = this.index.summary(key) ?? {};
    const unopened = this.unopened(key).map(([, hash]) => hash);
    return { digest: digestOf([digest, ...unopened]), size: size + unopened.length };
  }

  /** The records of one page, by their paths in the store. */
  entries(key: string): Entry[] {
    const { folder, kind } = this.place;
    const named = [...this.index.values(key), ...this.unopened(key)];
    return named.map(([name, hash]) => [within(folder, name + kind.extension), hash]);
  }

  private unopened(key: string): [name: string, hash: number][] {
    return [...this.index.active].filter(([name]) => name.startsWith(key));
  }
}

interface Placed extends Total {
  hashes: FolderHashes;
  key: string;
  /** Of level 1. */
  bucket: number;
}

/** The records of a store at one moment. */
export class Inventory {
  readonly strays: Unreadable[];
  private readonly pages: Placed[];
  /** The bucket of level 1 that was last opened, by the buckets of a deeper level. */
  private opened = { key: '', buckets: new Map<number, Entry[]>() };

  constructor(store: Store, onProgress?: Progress) {
    const watched = watchedNeedFiles(store);
    // A default may follow this sync at the other end, and it must not overlook a ruling that is here.
    if (hasLog(store, RULINGS.folder)) new Feed(store, RULINGS).confirm();
    const folders = everyFolder(store).map((place) => new FolderHashes(store, place, watched, onProgress));
    this.strays = folders.flatMap(({ collection }) => collection.strays().map(unreadableOf));
    this.pages = folders.flatMap((hashes) =>
      hashes.keys().map((key) => ({
        hashes,
        key,
        ...hashes.total(key),
        bucket: scatter(`${hashes.place.folder}/${key}`) % PARTS,
      })),
    );
  }

  digest(level: number, bucket: number): number {
    if (level <= 1) return digestOf(this.pagesIn(level, bucket).map(({ digest }) => digest));
    return digestOf(this.entries(level, bucket).map(([, hash]) => hash));
  }

  size(level: number, bucket: number): number {
    if (level <= 1) return this.pagesIn(level, bucket).reduce((sum, { size }) => sum + size, 0);
    return this.entries(level, bucket).length;
  }

  entries(level: number, bucket: number): Entry[] {
    const all = (): Entry[] => this.pagesIn(level, bucket).flatMap(({ hashes, key }) => hashes.entries(key));
    if (level <= 1) return all();
    const key = `${level}/${bucket % PARTS}`;
    if (this.opened.key !== key) {
      const buckets = new Map<number, Entry[]>();
      for (const entry of all()) {
        const own = (bucket % PARTS) + PARTS * (scatter(entry[0]) % PARTS ** (level - 1));
        if (!buckets.get(own)?.push(entry)) buckets.set(own, [entry]);
      }
      this.opened = { key, buckets };
    }
    return this.opened.buckets.get(bucket) ?? [];
  }

  private pagesIn(level: number, bucket: number): Placed[] {
    return this.pages.filter((page) => level === 0 || page.bucket === bucket % PARTS);
  }
}
