import * as fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { sha256 } from '../domain/hash';
import { stageFile, uniqueWord } from './atomic-write';
import { isPresent, realPathOf } from './work-files';

/** New content for a path, or its removal where `bytes` is undefined. */
export interface FileWrite {
  path: string;
  bytes: Uint8Array | undefined;
  /** The mode to keep; a new file has none and follows the umask. */
  mode?: number;
  executable?: boolean;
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
  // Each run has its own names, so a run that stalled cannot rename a file that a later run has half written.
  const stem = join(dirname(target), scratchPrefix(target) + uniqueWord());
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
  const mode = write.mode ?? (write.executable ? 0o777 : 0o666);
  const moveIntoPlace = stageFile(target, staged, write.bytes, { mode, flush: true });
  if (existing) attemptAll([() => fs.chownSync(staged, existing.uid, existing.gid)]);
  if (write.mode !== undefined) fs.chmodSync(staged, modeAfter(write.mode, write.executable));
  return () => {
    moveIntoPlace();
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
