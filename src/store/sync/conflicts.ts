import { fingerprint } from '../../domain/hash';
import { uniqueWord } from '../../system/files/atomic-write';
import type { Extension } from '../codec/records';
import { listFolder, readBytes } from '../files/read';
import { createFile, moveFile } from '../files/write';
import type { Damaged } from '../records/collection';
import type { Store } from '../store';

const CONFLICTS = 'conflicts';
/** Why a version was kept. `needs conflicts --json` prints it as `fate`. */
export type Fate = 'lost' | 'unreadable';

/** `needs/ID.yaml` gives `conflicts/needs/ID.lost-TAG.yaml`. */
function placeFor(recordFile: string, reason: Fate, tag: string): string {
  const extension = recordFile.slice(recordFile.lastIndexOf('.')) as Extension;
  return `${CONFLICTS}/${recordFile.slice(0, -extension.length)}.${reason}-${tag}${extension}`;
}

/**
 * Keeps a version as it was, byte for byte. Its name comes from its content, so two machines that keep the same
 * loser write the same file, and a sync tool sees no new conflict.
 */
export function keepVersion(store: Store, recordFile: string, reason: Fate, bytes: Uint8Array): string {
  const file = placeFor(recordFile, reason, fingerprint(Buffer.from(bytes).toString('latin1'), 12));
  if (!readBytes(store, file)) createFile(store, file, bytes);
  return file;
}

export function setAside(store: Store, recordFile: string, { file, bytes }: Damaged): string {
  if (bytes) return keepVersion(store, recordFile, 'unreadable', bytes);
  const place = placeFor(recordFile, 'unreadable', fingerprint(uniqueWord(), 12));
  moveFile(store, file, place);
  return place;
}

export interface Kept {
  /** Its own path in the store. */
  file: string;
  /** The name of the record that it was a version of. */
  name: string;
  fate: Fate;
}

/** What is kept for the records of one folder. */
export function keptIn(store: Store, folder: string): Kept[] {
  const place = folder === '' ? CONFLICTS : `${CONFLICTS}/${folder}`;
  return listFolder(store, place).flatMap((file) => {
    const [, name, fate] = /^([^.]+)\.(lost|unreadable)-.*\.(?:yaml|json)$/.exec(file) ?? [];
    return name ? [{ file: `${place}/${file}`, name, fate: fate as Fate }] : [];
  });
}
