import { statSync } from 'node:fs';
import { orNothing } from '../../domain/errors';
import { writeCache } from '../cache/cache-file';
import { hasFolder, pathOf } from '../files/read';
import { safeName } from '../files/safe-name';
import { ensureFolder } from '../files/write';
import type { Store } from '../store';

// The repeat index lives in the cache. A sandboxed agent cannot write there, so its `add` writes to the store instead,
// and a reader takes the newer of the two copies.

export type Part = 'entries' | 'names' | 'recent';

function folderInStore({ writer }: Store): string {
  return `repeats/${safeName(writer)}`;
}

function inCache({ cache }: Store, part: Part): string {
  return `${cache}/repeats/${part}`;
}

function inStore(store: Store, part: Part): string {
  return pathOf(store, `${folderInStore(store)}/${part}`);
}

function writtenAt(path: string): number {
  return orNothing(() => statSync(path, { throwIfNoEntry: false })?.mtimeMs) ?? 0;
}

export function pathOfPart(store: Store, part: Part): string {
  const [cached, stored] = [inCache(store, part), inStore(store, part)];
  const storedAt = writtenAt(stored);
  const isStoredNewer = storedAt > 0 && storedAt >= writtenAt(cached);
  return isStoredNewer && orNothing(() => hasFolder(store, folderInStore(store))) ? stored : cached;
}

export function writePart(store: Store, part: Part, text: string, mayWriteStore: boolean): void {
  let isCached = false;
  writeCache(inCache(store, part), () => {
    isCached = true;
    return Buffer.from(text);
  });
  if (isCached || !mayWriteStore) return;
  orNothing(() => {
    ensureFolder(store, folderInStore(store));
    writeCache(inStore(store, part), () => Buffer.from(text));
  });
}
