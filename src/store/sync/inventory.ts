import { readIndex } from '../index/index-file';
import { everyFolder } from '../kinds/all';
import type { Progress } from '../progress';
import { type Unreadable, unreadableOf } from '../records/collection';
import type { Store } from '../store';
import { digestOf } from './hashes';
import { type Entry, type Hints, Ledger, scatter } from './ledger';

// Two stores find their differences without listing their records to each other. Each record's file has a hash, and
// a bucket's digest is the sum of its files' hashes. Only a bucket whose digests differ is split, or listed. A bucket of
// level 1 is made of whole pages of the ledgers, so the other pages are never opened.

export const PARTS = 64;
/** The whole store is the one bucket of level 0. */
export const DEEPEST_LEVEL = 4;

/** The buckets of the next level that make up this one. */
export function partsOf(level: number, bucket: number): number[] {
  return Array.from({ length: PARTS }, (_, part) => bucket + part * PARTS ** level);
}

export function hintsOf(store: Store): Hints {
  let index: ReturnType<Hints> | undefined;
  return () => (index ??= readIndex(store));
}

interface Placed {
  ledger: Ledger;
  part: string;
  /** Of level 1. */
  bucket: number;
  digest: number;
  size: number;
}

/** The records of a store at one moment. */
export class Inventory {
  readonly strays: Unreadable[];
  private readonly pages: Placed[];
  /** The bucket of level 1 that was last opened, by the buckets of a deeper level. */
  private opened = { key: '', buckets: new Map<number, Entry[]>() };

  constructor(store: Store, onProgress?: Progress) {
    const hints = hintsOf(store);
    const ledgers = everyFolder(store).map((place) => new Ledger(store, place, hints, onProgress));
    this.strays = ledgers.flatMap(({ collection }) => collection.strays().map(unreadableOf));
    this.pages = ledgers.flatMap((ledger) =>
      Object.entries(ledger.pages).map(([part, { digest, size }]) => {
        return { ledger, part, digest, size, bucket: scatter(`${ledger.collection.folder}/${part}`) % PARTS };
      }),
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
    const all = (): Entry[] => this.pagesIn(level, bucket).flatMap(({ ledger, part }) => ledger.entries(part));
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
