import { lstatSync, readdirSync, readFileSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { LIMITS } from '../../../schemas/limits';
import { errnoOf, messageOf, orNothing } from '../../domain/errors';
import { sha256 } from '../../domain/hash';

export type WorkFile =
  | { kind: 'file'; bytes: Buffer; mode: number }
  | { kind: 'missing' }
  | { kind: 'unusable'; reason: string; overLimit?: boolean };

/** Reads one of the user's files. Nothing but a regular file is opened, so a FIFO cannot hang it. */
export function readWorkFile(path: string): WorkFile {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats)
      return isPresent(path) ? { kind: 'unusable', reason: 'it is a broken symbolic link' } : { kind: 'missing' };
    if (!stats.isFile()) return { kind: 'unusable', reason: 'it is not a regular file', overLimit: true };
    if (stats.size > LIMITS.evidenceFileBytes) {
      const reason = `it is over the limit of ${LIMITS.evidenceFileBytes / 2 ** 20} MiB for an evidence file`;
      return { kind: 'unusable', reason, overLimit: true };
    }
    return { kind: 'file', bytes: readFileSync(path), mode: stats.mode & 0o7777 };
  } catch (error) {
    return { kind: 'unusable', reason: `it cannot be read (${errnoOf(error) ?? messageOf(error)})` };
  }
}

export function isPresent(path: string): boolean {
  return orNothing(() => lstatSync(path, { throwIfNoEntry: false })) !== undefined;
}

/** The path with its links followed, as far as it exists. */
export function realPathOf(path: string): string {
  return orNothing(() => realpathSync.native(path)) ?? path;
}

export function isLink(path: string): boolean {
  return isPresent(path) && lstatSync(path).isSymbolicLink();
}

/** Where a file at this path lies, or would lie once it is made. */
function destinationOf(path: string): string {
  let [folder, rest] = [path, ''];
  while (!isPresent(folder) && folder !== dirname(folder))
    [folder, rest] = [dirname(folder), join(basename(folder), rest)];
  return join(realPathOf(folder), rest);
}

/** A path as it was when it was read: enough to tell later that nobody has touched it. */
export interface Snapshot {
  destination: string;
  /** What the path points to, where it is a symbolic link. */
  link?: string;
  /** Both are left out where there is no file. */
  hash?: string;
  mode?: number;
  isUnusable: boolean;
}

export function snapshotOf(path: string, found: WorkFile = readWorkFile(path)): Snapshot {
  const content = found.kind === 'file' && { hash: sha256(found.bytes), mode: found.mode };
  const link = orNothing(() => readlinkSync(path));
  return { destination: destinationOf(path), link, isUnusable: found.kind === 'unusable', ...content };
}

/** Whether the folder lists the file in exactly this case. */
export function isSpelledSo(path: string): boolean {
  const names = orNothing(() => readdirSync(dirname(path))) ?? [];
  return names.some((name) => name.normalize() === basename(path).normalize());
}

/** Whether two paths that differ only in case are one file, as on the usual disk of a Mac. */
export function areOneFileByCase(a: string, b: string): boolean {
  if (a === b || a.toLowerCase() !== b.toLowerCase() || !isPresent(a) || !isPresent(b)) return false;
  return dirname(a) === dirname(b) ? !(isSpelledSo(a) && isSpelledSo(b)) : lstatSync(a).ino === lstatSync(b).ino;
}

interface RealFile {
  path: string;
  isExecutable: boolean;
  hasOtherNames: boolean;
}

/** Where a write to this path would land, even for a new file under a linked folder. Undefined where that is unknown. */
export function realFileOf(path: string): RealFile | undefined {
  return orNothing(() => {
    const real = resolved(path);
    const { mode = 0, nlink = 0 } = lstatSync(real, { throwIfNoEntry: false }) ?? {};
    return { path: real, isExecutable: (mode & 0o111) !== 0, hasOtherNames: nlink > 1 };
  });
}

/** Throws on a broken link, a loop of links, or a folder that cannot be entered. */
function resolved(path: string): string {
  const isThere = basename(path) === '..' || lstatSync(path, { throwIfNoEntry: false });
  return isThere ? realpathSync.native(path) : join(resolved(dirname(path)), basename(path));
}
