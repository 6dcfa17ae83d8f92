import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { LIMITS } from '../../schemas/limits';
import { errnoOf, messageOf } from '../domain/errors';
import { sha256 } from '../domain/hash';

export type WorkFile =
  | { kind: 'file'; bytes: Buffer; mode: number }
  | { kind: 'missing' }
  | { kind: 'unusable'; reason: string; overLimit?: boolean };

/** New content for a path, or its removal where `bytes` is undefined. */
export interface FileWrite {
  path: string;
  bytes: Uint8Array | undefined;
  /** The mode to keep; a new file has none and follows the umask. */
  mode?: number;
  executable?: boolean;
}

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

type Undo = () => void;
type Commit = () => Undo;

/**
 * Makes every write or none, and gives their paths. All content is staged beside its target first, `confirm` may
 * still throw, and then each file changes in one rename, removals last, so that a killed run leaves every file whole.
 */
export function writeAllOrNone(writes: Iterable<FileWrite>, confirm?: () => void): string[] {
  const undo: Undo[] = [];
  const scratch: string[] = [];
  const folders: Undo[] = [];
  const paths: string[] = [];
  try {
    const [changes, removals]: [Commit[], Commit[]] = [[], []];
    for (const write of writes) {
      (write.bytes ? changes : removals).push(stage(write, scratch, folders));
      paths.push(write.path);
    }
    confirm?.();
    for (const commit of [...changes, ...removals]) undo.push(commit());
  } catch (error) {
    attemptAll(undo.reverse());
    removeAll(scratch);
    attemptAll(folders.reverse());
    throw error;
  }
  clearLeftovers(paths);
  return paths;
}

function removeAll(paths: string[]): void {
  attemptAll(paths.map((path) => () => fs.rmSync(path, { force: true })));
}

function attemptAll(steps: Undo[]): void {
  for (const step of steps) {
    try {
      step();
    } catch {
      // The remaining steps matter more, and the first failure is the one to report.
    }
  }
}

/** Prepares one write, and returns the step that makes it, which returns the step that takes it back. */
function stage(write: FileWrite, scratch: string[], folders: Undo[]): Commit {
  const target = write.bytes ? realPathOf(write.path) : write.path;
  // Names of this run's own: a run that stalled must not rename what its successor has half written.
  const stem = join(dirname(target), scratchPrefix(target) + Math.random().toString(36).slice(2));
  const [staged, kept] = [`${stem}.new`, `${stem}.old`];
  scratch.push(staged, kept);
  if (!write.bytes) {
    return () => {
      fs.renameSync(target, kept);
      return () => fs.renameSync(kept, target);
    };
  }
  makeFolders(dirname(target), folders);
  const existing = fs.statSync(target, { throwIfNoEntry: false });
  if (existing) fs.copyFileSync(target, kept, fs.constants.COPYFILE_EXCL | fs.constants.COPYFILE_FICLONE);
  fs.writeFileSync(staged, write.bytes, {
    flag: 'wx',
    mode: write.mode ?? (write.executable ? 0o777 : 0o666),
    flush: true,
  });
  if (existing) attemptAll([() => fs.chownSync(staged, existing.uid, existing.gid)]);
  if (write.mode !== undefined) fs.chmodSync(staged, modeAfter(write.mode, write.executable));
  return () => {
    fs.renameSync(staged, target);
    return () => (existing ? fs.renameSync(kept, target) : fs.unlinkSync(target));
  };
}

function scratchPrefix(target: string): string {
  return `.needs-${sha256(basename(target)).slice(0, 12)}-`;
}

function makeFolders(folder: string, undo: Undo[]): void {
  if (isPresent(folder)) return;
  makeFolders(dirname(folder), undo);
  fs.mkdirSync(folder);
  undo.push(() => fs.rmdirSync(folder));
}

function modeAfter(mode: number, executable: boolean | undefined): number {
  if (executable === undefined) return mode;
  return executable ? mode | 0o100 | ((mode & 0o044) >> 2) : mode & ~0o111;
}

/** Clears what this run, or a killed one, left beside these files. */
export function clearLeftovers(paths: string[]): void {
  const clear = (target: string): void => {
    const [folder, prefix] = [dirname(target), scratchPrefix(target)];
    const names = fs.readdirSync(folder).filter((name) => name.startsWith(prefix));
    removeAll(names.map((name) => join(folder, name)));
  };
  attemptAll(paths.map((path) => () => clear(realPathOf(path))));
}
