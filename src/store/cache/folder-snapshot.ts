import { pathOf } from '../files/read';
import { signatureAt } from '../files/signature';
import type { Store } from '../store';
import { readCache, writeCache } from './cache-file';
import { namesIn } from './names';

/** The signature of every file in a folder at one moment. It is packed, as a large store has very many. */
export interface FolderSnapshot {
  /** The names, with a "/" between them. */
  files: string;
  signatures: Float64Array;
}

export const EMPTY_SNAPSHOT: FolderSnapshot = { files: '', signatures: new Float64Array() };

export function snapshotFolder(store: Store, folder: string, files: readonly string[]): FolderSnapshot {
  const prefix = `${pathOf(store, folder)}/`;
  const signatures = new Float64Array(files.length);
  for (let index = 0, now = Date.now(); index < files.length; index++) {
    if (index % 256 === 0) now = Date.now();
    signatures[index] = signatureAt(prefix + files[index], now);
  }
  return { files: files.join('/'), signatures };
}

export function namesOf({ files }: Pick<FolderSnapshot, 'files'>): string[] {
  return namesIn(files);
}

/** The files that have come, gone or changed. */
export function changedBetween(before: FolderSnapshot, after: FolderSnapshot): string[] {
  const isSame = (signature: number, index: number): boolean => signature === before.signatures[index];
  if (before.files === after.files && after.signatures.every(isSame)) return [];
  const gone = new Map(namesOf(before).map((file, index) => [file, before.signatures[index]]));
  const changed = namesOf(after).filter((file, index) => {
    const old = gone.get(file);
    gone.delete(file);
    return old !== after.signatures[index];
  });
  return changed.concat([...gone.keys()]);
}

/** Snapshots as the cache holds them. `note` is whatever the caller wants to have back with them. */
export interface SavedSnapshots<Note> {
  note: Note;
  snapshots: FolderSnapshot[];
}

export function saveSnapshots<Note>(path: string, { note, snapshots }: SavedSnapshots<Note>): void {
  writeCache(path, () => {
    const parts = snapshots.flatMap(({ files, signatures }) => [Buffer.from(files), Buffer.from(signatures.buffer)]);
    const head = JSON.stringify({ note, sizes: parts.map(({ length }) => length) });
    return Buffer.concat([Buffer.from(`${head}\n`), ...parts]);
  });
}

export function loadSnapshots<Note>(path: string): SavedSnapshots<Note> | undefined {
  const bytes = readCache(path);
  if (!bytes) return undefined;
  let at = bytes.indexOf('\n') + 1;
  const { note, sizes } = JSON.parse(bytes.toString('utf8', 0, at)) as { note: Note; sizes: number[] };
  const next = (): Buffer => {
    const start = at;
    at += sizes.shift() ?? 0;
    return bytes.subarray(start, at);
  };
  const snapshots: FolderSnapshot[] = [];
  while (sizes.length > 0)
    snapshots.push({ files: next().toString(), signatures: new Float64Array(new Uint8Array(next()).buffer) });
  return { note, snapshots };
}
