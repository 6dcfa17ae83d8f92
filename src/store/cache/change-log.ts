import {
  closeSync,
  constants,
  existsSync,
  fstatSync,
  lstatSync,
  openSync,
  readFileSync,
  utimesSync,
  writeSync,
} from 'node:fs';
import { orNothing } from '../../domain/errors';
import { removeIfThere, uniqueWord, writeAtomically } from '../../system/files/atomic-write';
import { pathOf } from '../files/read';
import { hasReliableFolderTimes, isJustChanged } from '../files/signature';
import type { Store } from '../store';

// The files that came, went or were replaced in a large folder, oldest first. An index keeps the id of the last change
// that it has taken in, and reads on from there. A line holds its JSON twice, so that damage shows.

const LARGE_FOLDERS = ['needs', 'rulings'];
const TRIM_AT_BYTES = 256 * 1024;
/** With no reader to trim it, a log is dropped at this size, and its readers look at every file once. */
const MOST_BYTES = 4 * TRIM_AT_BYTES;

export interface Change {
  id: string;
  /** Null where any file may have changed. */
  files: string[] | null;
  /** For a write of ours: the folder's state before and after it, and the time. */
  write?: [before: string, after: string, at: number];
}

function logFile({ cache }: Store, folder: string): string {
  return `${cache}/names/${folder}.log`;
}

/** `isSettled` says that the next change to the folder is sure to give another state. */
export function folderState(store: Store, folder: string): { state: string; isSettled: boolean; isBackdated: boolean } {
  const stats = lstatSync(pathOf(store, folder), { throwIfNoEntry: false });
  if (!stats) return { state: 'missing', isSettled: true, isBackdated: false };
  const isBackdated = stats.mtimeMs < stats.ctimeMs;
  const isSettled = isBackdated || !isJustChanged(stats.ctimeMs, Date.now());
  return { state: `${stats.ino}/${stats.ctimeMs}/${stats.mtimeMs}`, isSettled, isBackdated };
}

/** Only a large folder has a log. */
export function isLogged(store: Store, folder: string): boolean {
  return existsSync(logFile(store, folder));
}

function openLog(store: Store, folder: string, flags = 0): number | undefined {
  return orNothing(() => openSync(logFile(store, folder), constants.O_WRONLY | constants.O_APPEND | flags, 0o600));
}

function append(descriptor: number, change: Omit<Change, 'id'>): string {
  const id = uniqueWord();
  const text = JSON.stringify({ id, ...change });
  orNothing(() => writeSync(descriptor, `${text}\t${text}\n`));
  return id;
}

/** Gives the change's id, or nothing where the cache cannot be written. */
export function logChange(store: Store, folder: string, files: Change['files']): string | undefined {
  const descriptor = openLog(store, folder, files === null ? constants.O_CREAT : 0);
  if (descriptor === undefined) return undefined;
  const id = append(descriptor, { files });
  closeSync(descriptor);
  return id;
}

/**
 * Any change to a folder sets its time to the present. With the time set back, even a change within the same tick of
 * the file system's clock shows. Gives the new state, or an empty one where it cannot be relied on.
 */
function backdate(store: Store, folder: string): string {
  const seconds = Date.now() / 1000 - 1 - Math.random();
  utimesSync(pathOf(store, folder), seconds, seconds);
  const { state, isBackdated } = folderState(store, folder);
  return isBackdated ? state : '';
}

/** Runs one quick `step` that changes only `files` of the folder, and logs it, so that no reader need list the folder. */
export function logged<T>(store: Store, folder: string, files: string[], step: () => T): T {
  const descriptor = LARGE_FOLDERS.includes(folder) ? openLog(store, folder) : undefined;
  if (descriptor === undefined) return step();
  try {
    const isReliable = hasReliableFolderTimes(store);
    const before = folderState(store, folder).state;
    const result = step();
    const after = (isReliable && orNothing(() => backdate(store, folder))) || '';
    append(descriptor, { files, write: [before, after, Date.now()] });
    if (fstatSync(descriptor).size > MOST_BYTES) orNothing(() => removeIfThere(logFile(store, folder)));
    return result;
  } finally {
    closeSync(descriptor);
  }
}

function parseLine(line: string): Change | undefined {
  const [text, again] = line.split('\t');
  return text && text === again ? orNothing(() => JSON.parse(text) as Change) : undefined;
}

/** The log as it stood at one moment. */
export class ChangeLog {
  private readonly bytes: Buffer;

  constructor(
    private readonly store: Store,
    private readonly folder: string,
  ) {
    const bytes = orNothing(() => readFileSync(logFile(store, folder))) ?? Buffer.alloc(0);
    // The last line may be under way.
    this.bytes = bytes.subarray(0, bytes.lastIndexOf('\n') + 1);
  }

  /** The changes after the one with this id. Nothing where the log does not reach back to it, or is damaged. */
  after(id: string): Change[] | undefined {
    const start = this.bytes.lastIndexOf(`{"id":"${id}"`);
    if (start < 0) return undefined;
    const changes = this.bytes.toString('utf8', start).split('\n').slice(1, -1).map(parseLine);
    return changes.every((change) => change !== undefined) ? changes : undefined;
  }

  /** Drops the older half of a long log. */
  trim(): void {
    const { bytes } = this;
    if (bytes.length < TRIM_AT_BYTES) return;
    const start = bytes.lastIndexOf('\n', bytes.length - TRIM_AT_BYTES / 2) + 1;
    const file = logFile(this.store, this.folder);
    // Read again, for the lines that came since.
    orNothing(() => writeAtomically(file, () => readFileSync(file).subarray(start), { mode: 0o600 }));
  }
}
