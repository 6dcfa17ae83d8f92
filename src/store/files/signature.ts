import { lstatSync, statfsSync } from 'node:fs';
import type { Store } from '../store';
import { pathOf } from './read';

// A signature says only whether to read a file again. No merge ever looks at a file's times.

const NO_THROW = { throwIfNoEntry: false } as const;
export const MISSING = -1;

/** A second change within one tick of the file system's clock would leave the same times. */
export function isJustChanged(ctimeMs: number, now: number): boolean {
  return Math.abs(now - ctimeMs) <= (ctimeMs % 1000 === 0 ? 2000 : 20);
}

/** Changes whenever the file does. It is NaN, and so equal to nothing, for a file that has only just changed. */
export function signatureAt(path: string, now: number): number {
  const stats = lstatSync(path, NO_THROW);
  if (!stats) return MISSING;
  if (isJustChanged(stats.ctimeMs, now)) return Number.NaN;
  // Sync tools set mtime as they please, but nothing can set ctime. The odd factors keep two changes from cancelling.
  return stats.ctimeMs + stats.mtimeMs * 0.173 + stats.size * 37.19 + (stats.ino % 2 ** 24) * 1.337;
}

export function signatureOf(store: Store, file: string): number {
  return signatureAt(pathOf(store, file), Date.now());
}

/** For a file that is only ever replaced: its new inode tells even a change within one tick. */
export function stateOfFile(store: Store, file: string): string {
  const stats = lstatSync(pathOf(store, file), NO_THROW);
  return stats ? `${stats.ino}.${stats.size}.${stats.ctimeMs}` : '';
}

/** For the age of what is only bookkeeping. It is 0 for a file that is gone. */
export function changedAt(store: Store, file: string): number {
  return lstatSync(pathOf(store, file), NO_THROW)?.mtimeMs ?? 0;
}

/** ext2 to ext4, XFS, Btrfs, ZFS, F2FS, tmpfs and overlayfs, by Linux's numbers for them. */
const LOCAL_FILE_SYSTEMS = [0xef53, 0x58465342, 0x9123683e, 0x2fc12fc1, 0xf2f52010, 0x01021994, 0x794c7630];

/**
 * Whether a folder's own signature is sure to change with the names in it, which spares listing them.
 * On FAT, FUSE and network mounts it may not.
 */
export function hasReliableFolderTimes(store: Store): boolean {
  try {
    return process.platform === 'linux' && LOCAL_FILE_SYSTEMS.includes(statfsSync(store.root).type >>> 0);
  } catch {
    return false;
  }
}
