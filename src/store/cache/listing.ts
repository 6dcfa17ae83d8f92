import { readdir, readdirSync, rmSync } from 'node:fs';
import { sha256 } from '../../domain/hash';
import { hasFolder, listFolder, pathOf } from '../files/read';
import { hasReliableFolderTimes, signatureOf } from '../files/signature';
import type { FolderListing, Store } from '../store';
import { readCache, writeCache } from './cache-file';

/** Fewer names are listed as quickly as they are read from the cache. */
const MANY = 1000;
const LARGE_FOLDERS = ['needs', 'rulings'];

function cacheFolder({ cache }: Store, folder: string): string {
  return `${cache}/names/${folder}`;
}

function knownListing(store: Store, folder: string, signature: number): FolderListing | undefined {
  const early = store.listings?.get(folder);
  if (early?.signature === signature) return early;
  const cached = LARGE_FOLDERS.includes(folder) && readCache(`${cacheFolder(store, folder)}/${signature}`);
  return cached && hasFolder(store, folder)
    ? { files: cached.toString().split('/'), signature, isFromCache: true }
    : undefined;
}

/** A folder's names. They are not listed again where the folder has not changed since they last were. */
export function listingOf(store: Store, folder: string): FolderListing {
  const signature = signatureOf(store, folder);
  return knownListing(store, folder, signature) ?? { files: listFolder(store, folder), signature, isFromCache: false };
}

async function listInBackground(store: Store, folder: string): Promise<[string, FolderListing]> {
  const signature = signatureOf(store, folder);
  const known = knownListing(store, folder, signature);
  if (known) return [folder, known];
  const files = await new Promise<string[]>((resolve, reject) =>
    readdir(pathOf(store, folder), (error, names) => (error ? reject(error) : resolve(names))),
  );
  return [folder, { files, signature, isFromCache: false }];
}

/** Lists the two large folders side by side, which halves the wait. Any trouble is left for the real read to find. */
export async function prefetchListings(store: Store): Promise<Store> {
  try {
    if (!hasReliableFolderTimes(store) || !LARGE_FOLDERS.every((folder) => hasFolder(store, folder))) return store;
    const listings = Promise.all(LARGE_FOLDERS.map((folder) => listInBackground(store, folder)));
    // Reading a need computes its digest, so `node:crypto` is loaded now, while we wait for the listings.
    sha256('');
    return { ...store, listings: new Map(await listings) };
  } catch {
    return store;
  }
}

/** For commands that change nothing. One that is about to write would only leave a listing that is out of date. */
export function rememberListing(store: Store, folder: string, { files, signature, isFromCache }: FolderListing): void {
  const isWorthIt = !isFromCache && files.length >= MANY && LARGE_FOLDERS.includes(folder);
  if (!isWorthIt || Number.isNaN(signature) || !hasReliableFolderTimes(store)) return;
  const place = cacheFolder(store, folder);
  try {
    for (const old of readdirSync(place)) rmSync(`${place}/${old}`, { force: true });
  } catch {}
  writeCache(`${place}/${signature}`, () => Buffer.from(files.join('/')));
}
