import {
  chmodSync,
  chownSync,
  constants,
  copyFileSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  symlinkSync,
  unlinkSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { orNothing } from '../../domain/errors';
import { sha256 } from '../../domain/hash';
import { stageFile, uniqueWord } from './atomic-write';
import { isPresent, realPathOf, type Snapshot, snapshotOf } from './work-files';

/** New content for a path. Without `bytes`, `link` or `respell`, the path is removed. */
export interface FileWrite {
  path: string;
  bytes: Uint8Array | undefined;
  /** What the write was worked out from. It is made only while the path is still so; by default, as it was staged. */
  from?: Snapshot;
  /** The mode to keep; a new file has none and follows the umask. */
  mode?: number;
  executable?: boolean;
  /** Makes the path a symbolic link to this. */
  link?: string;
  /** Renames the file to this name, which differs only in case. */
  respell?: string;
}

export type PlannedWrite = FileWrite & { from: Snapshot };

/** Somebody else changed `path` meanwhile. `kept` are the files written already that they then changed too. */
export class ChangedMeanwhile extends Error {
  readonly kept: string[] = [];

  constructor(readonly path: string) {
    super(`${path} was changed meanwhile`);
  }
}

type Undo = () => void;
type Commit = () => Undo;

/** What a run has made so far, beside the files themselves. */
interface Scratch {
  files: string[];
  folders: string[];
}

/**
 * Makes every write or none, and gives their paths. All content is staged beside its target first. `confirm` gets the
 * folders that were made for it, and may still throw. Then each file is checked again and changes in one rename,
 * removals last, so that a killed run leaves every file whole.
 */
export function writeAllOrNone(writes: Iterable<FileWrite>, confirm?: (folders: string[]) => void): string[] {
  const undo: Undo[] = [];
  const scratch: Scratch = { files: [], folders: [] };
  const paths: string[] = [];
  try {
    const [changes, removals]: [Commit[], Commit[]] = [[], []];
    for (const write of writes) {
      const commit = stage({ ...write, from: write.from ?? snapshotOf(write.path) }, scratch);
      (write.bytes || write.link ? changes : removals).push(commit);
      paths.push(write.respell ?? write.path);
    }
    confirm?.(scratch.folders);
    for (const commit of [...changes, ...removals]) undo.push(commit());
  } catch (error) {
    const kept = attemptEach(undo.reverse(), (step) => step()).filter((failure) => failure instanceof ChangedMeanwhile);
    if (error instanceof ChangedMeanwhile) error.kept.push(...kept.map(({ path }) => path));
    removeAll(scratch.files);
    removeEmptyFolders(scratch.folders);
    throw error;
  }
  removeAll(scratch.files);
  clearLeftovers(paths);
  return paths;
}

function removeAll(paths: string[]): void {
  attemptEach(paths, (path) => rmSync(path, { force: true }));
}

export function removeEmptyFolders(folders: string[]): void {
  const deepestFirst = folders.toSorted((a, b) => b.length - a.length);
  attemptEach(deepestFirst, rmdirSync);
}

/** Gives the failures, and goes on after each: the remaining steps matter more. */
function attemptEach<T>(items: Iterable<T>, step: (item: T) => void): unknown[] {
  const failures: unknown[] = [];
  for (const item of items) {
    try {
      step(item);
    } catch (error) {
      failures.push(error);
    }
  }
  return failures;
}

/** Reading a large file takes long enough for a save to slip in, so its signature is compared around the read. */
function assertUntouched(path: string, then: Snapshot): void {
  const signature = (): string | undefined =>
    orNothing(() => {
      const { ino, size, mtimeNs, ctimeNs } = statSync(path, { bigint: true });
      return `${ino} ${size} ${mtimeNs} ${ctimeNs}`;
    });
  const first = signature();
  const now = snapshotOf(path);
  const isSame = (['destination', 'link', 'hash', 'mode', 'isUnusable'] as const).every(
    (key) => now[key] === then[key],
  );
  if (!isSame || signature() !== first) throw new ChangedMeanwhile(path);
}

/** Each run has its own names, so a run that stalled cannot rename a file that a later run has half written. */
function scratchName(target: string, ending: string, scratch: Scratch): string {
  const name = join(dirname(target), scratchPrefix(target) + uniqueWord() + ending);
  scratch.files.push(name);
  return name;
}

/** Prepares one write, and returns the step that makes it, which returns the step that takes it back. */
function stage(write: PlannedWrite, scratch: Scratch): Commit {
  const { path, bytes, from, link, respell } = write;
  if (bytes) return stageContent(write, bytes, scratch);
  if (link) {
    makeFolders(dirname(path), scratch.folders);
    return () => {
      assertUntouched(path, from);
      symlinkSync(link, path);
      return () => readlinkSync(path) === link && unlinkSync(path);
    };
  }
  const moved = respell ?? scratchName(path, '.old', scratch);
  return () => {
    assertUntouched(path, from);
    renameSync(path, moved);
    return () => {
      if (!respell && isPresent(path)) throw new ChangedMeanwhile(path);
      renameSync(moved, path);
    };
  };
}

function stageContent({ path, from, mode, executable }: PlannedWrite, bytes: Uint8Array, scratch: Scratch): Commit {
  const target = from.destination;
  const [staged, kept] = [scratchName(target, '.new', scratch), scratchName(target, '.old', scratch)];
  const isNew = from.hash === undefined;
  makeFolders(dirname(target), scratch.folders);
  const moveIntoPlace = stageFile(target, staged, bytes, {
    mode: mode ?? (executable ? 0o777 : 0o666),
    flush: true,
    onlyIfFree: isNew && !from.link,
    beforeRename: () => assertUntouched(path, from),
  });
  if (!isNew) {
    const existing = statSync(target, { throwIfNoEntry: false });
    if (!existing?.isFile()) throw new ChangedMeanwhile(path);
    copyFileSync(target, kept, constants.COPYFILE_EXCL | constants.COPYFILE_FICLONE);
    attemptEach([staged, kept], (file) => chownSync(file, existing.uid, existing.gid));
  }
  if (mode !== undefined) chmodSync(staged, modeAfter(mode, executable));
  const written: Snapshot = { ...from, hash: sha256(bytes), mode: statSync(staged).mode & 0o7777 };
  return () => {
    if (!moveIntoPlace()) throw new ChangedMeanwhile(path);
    return () => {
      assertUntouched(path, written);
      if (isNew) unlinkSync(target);
      else renameSync(kept, target);
    };
  };
}

/** What a file that exists is like once this write is made. */
export function snapshotAfter({ from, bytes, mode, executable }: PlannedWrite): Snapshot {
  return { ...from, hash: bytes && sha256(bytes), mode: mode === undefined ? mode : modeAfter(mode, executable) };
}

function scratchPrefix(target: string): string {
  return `.needs-${sha256(basename(target)).slice(0, 12)}-`;
}

function makeFolders(folder: string, made: string[]): void {
  if (isPresent(folder)) return;
  makeFolders(dirname(folder), made);
  mkdirSync(folder);
  made.push(folder);
}

export function modeAfter(mode: number, executable: boolean | undefined): number {
  if (executable === undefined) return mode;
  return executable ? mode | 0o100 | ((mode & 0o044) >> 2) : mode & ~0o111;
}

/** Clears what a killed run left beside these files. */
export function clearLeftovers(paths: string[]): void {
  attemptEach(new Set([...paths, ...paths.map(realPathOf)]), (target) => {
    const [folder, prefix] = [dirname(target), scratchPrefix(target)];
    const names = readdirSync(folder).filter((name) => name.startsWith(prefix));
    removeAll(names.map((name) => join(folder, name)));
  });
}
