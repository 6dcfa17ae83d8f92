import { readdirSync, rmSync } from 'node:fs';
import { readCache, TWICE, writeCache } from './cache';
import { hasFolder, listFolder } from './read-files';
import { foldersTellOfChanges, signatureOf } from './signature';
import type { Store } from './store';

export interface Listing {
  files: string[];
  /** The folder's own, from before it was listed. */
  signature: number;
  isFromCache: boolean;
}

/** Fewer names are listed as quickly as they are read from the cache. */
const MANY = 1000;
const LARGE_FOLDERS = ['needs', 'rulings'];

function cacheFolder({ cache }: Store, folder: string): string {
  return `${cache}/names/${folder}`;
}

/** A folder's names; from the cache where the folder has not changed since they were put there. */
export function listingOf(store: Store, folder: string): Listing {
  const signature = signatureOf(store, folder);
  const cached = LARGE_FOLDERS.includes(folder) && readCache(`${cacheFolder(store, folder)}/${signature}`, TWICE);
  if (cached && hasFolder(store, folder)) return { files: cached.toString().split('/'), signature, isFromCache: true };
  return { files: listFolder(store, folder), signature, isFromCache: false };
}

/** For commands that change nothing. One that is about to write would only leave a listing that is out of date. */
export function rememberListing(store: Store, folder: string, { files, signature, isFromCache }: Listing): void {
  const isWorthIt = !isFromCache && files.length >= MANY && LARGE_FOLDERS.includes(folder);
  if (!isWorthIt || Number.isNaN(signature) || !foldersTellOfChanges(store)) return;
  const place = cacheFolder(store, folder);
  try {
    for (const old of readdirSync(place)) rmSync(`${place}/${old}`, { force: true });
  } catch {}
  writeCache(`${place}/${signature}`, () => Buffer.from(files.join('/')), TWICE);
}
