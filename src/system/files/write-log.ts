import {
  closeSync,
  constants,
  existsSync,
  fstatSync,
  lstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  utimesSync,
  writeSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { orNothing } from '../../domain/errors';
import { removeIfThere, uniqueWord, writeAtomically } from './atomic-write';
import { hasReliableFolderTimes, isJustChanged, type Rooted } from './signature';

// A large folder has a log of this machine's writes to it, oldest first, so that the change feed need not list the
// folder after each. Only the feed reads it. A line has its JSON twice, so that damage shows.

const TRIM_AT_BYTES = 64 * 1024;
/** With no reader to trim it, a log is dropped at this size, and the feed looks at every file once. */
const MOST_BYTES = 16 * TRIM_AT_BYTES;

/** A store: its folder, and that of its cache. */
export type Cached = Rooted & { readonly cache: string };

export interface LoggedWrite {
  id: string;
  /** The file that got its name, if one did. */
  file?: string | undefined;
  /** The folder's state before and after the write, and the time. */
  step?: [before: string, after: string, at: number];
}

/** Where the cache keeps the log and the feed of a folder. */
export function feedFolder({ cache }: Cached, folder: string): string {
  return `${cache}/feed-1/${folder || 'top'}`;
}

function logFile(store: Cached, folder: string): string {
  return `${feedFolder(store, folder)}/log`;
}

export function hasLog(store: Cached, folder: string): boolean {
  return existsSync(logFile(store, folder));
}

/** `isStable` says that the next change to the folder is sure to give another state. */
export function folderState(store: Cached, folder: string): { state: string; isStable: boolean } {
  const stats = lstatSync(`${store.root}/${folder}`, { throwIfNoEntry: false });
  if (!stats) return { state: 'missing', isStable: true };
  const isStable = stats.mtimeMs < stats.ctimeMs || !isJustChanged(stats.ctimeMs, Date.now());
  return { state: `${stats.ino}/${stats.ctimeMs}/${stats.mtimeMs}`, isStable };
}

/** Gives the line's id, or nothing where the log cannot be written. */
function append(file: string, write: Omit<LoggedWrite, 'id'>, flags = 0): string | undefined {
  const id = uniqueWord();
  const text = JSON.stringify({ id, ...write });
  return orNothing(() => {
    const descriptor = openSync(file, constants.O_WRONLY | constants.O_APPEND | flags, 0o600);
    try {
      writeSync(descriptor, `${text}\t${text}\n`);
      if (fstatSync(descriptor).size > MOST_BYTES) removeIfThere(file);
    } finally {
      closeSync(descriptor);
    }
    return id;
  });
}

/** Gives a place in the log from which every later write can be read. */
export function startLog(store: Cached, folder: string): string | undefined {
  orNothing(() => mkdirSync(feedFolder(store, folder), { recursive: true, mode: 0o700 }));
  return append(logFile(store, folder), {}, constants.O_CREAT);
}

/** Tells the feed of a file that was written in some other way than through `logged`. */
export function noteWrite(store: Cached, file: string): void {
  const folder = dirname(file);
  if (hasLog(store, folder)) append(logFile(store, folder), { file: file.slice(folder.length + 1) });
}

/**
 * Any change to a folder sets its time to the present. With the time set back, even a change within the same tick of
 * the file system's clock shows.
 */
function backdate(store: Cached, folder: string): void {
  const seconds = Date.now() / 1000 - 1 - Math.random();
  orNothing(() => utimesSync(`${store.root}/${folder}`, seconds, seconds));
}

/** Runs one quick `step` that changes the folder, and logs it. `file` is the name that the step gives to a file. */
export function logged<T>(store: Cached, folder: string, file: string | undefined, step: () => T): T {
  if (!hasLog(store, folder)) return step();
  const isReliable = hasReliableFolderTimes(store);
  const before = folderState(store, folder).state;
  const result = step();
  if (isReliable) backdate(store, folder);
  const { state, isStable } = folderState(store, folder);
  append(logFile(store, folder), { file, step: [before, isStable || !isReliable ? state : '', Date.now()] });
  return result;
}

function parseLine(line: string): LoggedWrite | undefined {
  const [text, again] = line.split('\t');
  return text && text === again ? orNothing(() => JSON.parse(text) as LoggedWrite) : undefined;
}

/** The writes after the one with this id. Nothing where the log does not reach back to it, or is damaged. */
export function writesAfter(store: Cached, folder: string, id: string): LoggedWrite[] | undefined {
  const file = logFile(store, folder);
  const bytes = orNothing(() => readFileSync(file));
  const start = bytes?.lastIndexOf(`{"id":"${id}"`) ?? -1;
  if (!bytes || start < 0) return undefined;
  if (start > TRIM_AT_BYTES) {
    // The newer half stays, for a process that has an older place. It is read again, for the lines that came since.
    const kept = bytes.lastIndexOf('\n', start - TRIM_AT_BYTES / 2) + 1;
    const rest = (now: Buffer): Buffer => (now.length < bytes.length ? now : now.subarray(kept));
    orNothing(() => writeAtomically(file, () => rest(readFileSync(file)), { mode: 0o600 }));
  }
  // The last line may be under way, and is left for the next reader.
  const writes = bytes.toString('utf8', start).split('\n').slice(1, -1).map(parseLine);
  return writes.every((write) => write !== undefined) ? writes : undefined;
}
