import { lstatSync, statfsSync } from 'node:fs';
import { orNothing } from '../../domain/errors';

// A signature says only whether to read a file again. No merge ever looks at a file's times.

/** The folder that a file's path starts from, such as a store. */
export type Rooted = { readonly root: string };

const NO_THROW = { throwIfNoEntry: false } as const;
export const MISSING = -1;
/** Signatures stay below this, as small integers are several times quicker to write and read as JSON. */
export const SIGNATURE_RANGE = 2 ** 30;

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
  const mixed =
    stats.ctimeMs * 1000 + Math.abs(stats.mtimeMs) * 173 + stats.size * 37_189 + (stats.ino % 2 ** 24) * 1337;
  return mixed & (SIGNATURE_RANGE - 1);
}

export function signatureOf({ root }: Rooted, file: string): number {
  return signatureAt(`${root}/${file}`, Date.now());
}

/** For a file that is only ever replaced: its new inode tells even a change within one tick. */
export function stateOfFile({ root }: Rooted, file: string): string {
  const stats = lstatSync(`${root}/${file}`, NO_THROW);
  return stats ? `${stats.ino}.${stats.size}.${stats.ctimeMs}` : '';
}

/** For the age of what is only bookkeeping. It is 0 for a file that is gone. */
export function changedAt({ root }: Rooted, file: string): number {
  return lstatSync(`${root}/${file}`, NO_THROW)?.mtimeMs ?? 0;
}

/** ext2 to ext4, XFS, Btrfs, ZFS, F2FS, tmpfs and overlayfs, by Linux's numbers for them. */
const LINUX_LOCAL = [0xef53, 0x58465342, 0x9123683e, 0x2fc12fc1, 0xf2f52010, 0x01021994, 0x794c7630];

/**
 * Whether a folder's own times are sure to change with the names in it, which spares listing them. On FAT, FUSE and
 * network mounts they may not.
 */
export function hasReliableFolderTimes({ root }: Rooted): boolean {
  const typeOf = (path: string): number | undefined => orNothing(() => statfsSync(path).type >>> 0);
  const type = typeOf(root);
  if (type === undefined) return false;
  // macOS has no fixed number for APFS, but it always starts from an APFS volume.
  return process.platform === 'darwin' ? type === typeOf('/') : LINUX_LOCAL.includes(type);
}
