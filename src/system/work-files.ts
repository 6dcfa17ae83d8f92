import * as fs from 'node:fs';
import { LIMITS } from '../../schemas/limits';
import { errnoOf, messageOf } from '../domain/errors';

export type WorkFile =
  | { kind: 'file'; bytes: Buffer; mode: number }
  | { kind: 'missing' }
  | { kind: 'unusable'; reason: string; overLimit?: boolean };

/** Reads one of the user's files. Nothing but a regular file is opened, so a FIFO cannot hang it. */
export function readWorkFile(path: string): WorkFile {
  try {
    const stats = fs.statSync(path, { throwIfNoEntry: false });
    if (!stats)
      return isPresent(path) ? { kind: 'unusable', reason: 'it is a broken symbolic link' } : { kind: 'missing' };
    if (!stats.isFile()) return { kind: 'unusable', reason: 'it is not a regular file', overLimit: true };
    if (stats.size > LIMITS.evidenceFileBytes) {
      const reason = `it is over the limit of ${LIMITS.evidenceFileBytes / 2 ** 20} MiB for an evidence file`;
      return { kind: 'unusable', reason, overLimit: true };
    }
    return { kind: 'file', bytes: fs.readFileSync(path), mode: stats.mode & 0o7777 };
  } catch (error) {
    return { kind: 'unusable', reason: `it cannot be read (${errnoOf(error) ?? messageOf(error)})` };
  }
}

export function isPresent(path: string): boolean {
  try {
    return fs.lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch {
    return false;
  }
}

/** The path with its links followed, as far as it exists. */
export function realPathOf(path: string): string {
  try {
    return fs.realpathSync.native(path);
  } catch {
    return path;
  }
}

export function isLink(path: string): boolean {
  return isPresent(path) && fs.lstatSync(path).isSymbolicLink();
}
