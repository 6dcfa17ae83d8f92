import {
  chmodSync,
  closeSync,
  existsSync,
  fsyncSync,
  lstatSync,
  mkdirSync,
  openSync,
  renameSync,
  rmdirSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname } from 'node:path';
import { FORMAT } from '../../../schemas/store';
import { NeedsError, orNothing } from '../../domain/errors';
import { removeIfThere, stageFile, temporaryFor, writeAtomically } from '../../system/files/atomic-write';
import { releaseLock, takeLock } from '../../system/files/folder-lock';
import { hasFolder, MOST_RECORD_BYTES, pathOf } from '../../system/files/rooted-files';
import { hasReliableFolderTimes } from '../../system/files/signature';
import { hasLog, logged, noteWrite } from '../../system/files/write-log';
import { runProgram } from '../../system/programs/run';
import { createRoot, FORMAT_FILE, type Store } from '../store';

/** Creates the folder, and with the first one the store itself: there is no init step. */
export function ensureFolder(store: Store, folder: string): void {
  if (folder !== '' && hasFolder(store, folder)) return;
  createRoot(store);
  if (!existsSync(pathOf(store, FORMAT_FILE))) commit(store, FORMAT_FILE, `{"format": ${FORMAT}}\n`, true);
  mkdirSync(pathOf(store, folder), { recursive: true });
}

function flush(path: string): void {
  const descriptor = openSync(path, 'r');
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Makes the rename outlast a power cut. Some mounts cannot flush a directory, and the write stands all the same. */
function flushDirectory(path: string): void {
  orNothing(() => flush(path));
}

/** A process that stalled for so long that its lock was broken must not write over its successor. */
export function assertLocksOwned(store: Store): void {
  if (store.locks.every((token) => existsSync(token))) return;
  const message = 'This write stalled, and another process took its lock. It was not made.';
  throw new NeedsError('fault', message, 'Run the command again.');
}

function commit(store: Store, file: string, bytes: Uint8Array | string, onlyIfFree: boolean): boolean {
  if (bytes.length > MOST_RECORD_BYTES) {
    throw new NeedsError('usage', `${file} would be over the limit of 64 MiB.`, 'Ask for a smaller change.');
  }
  const path = pathOf(store, file);
  const isWritten = writeAtomically(path, bytes, {
    flush: true,
    onlyIfFree,
    beforeRename: () => assertLocksOwned(store),
    around: (step, isNaming) => logged(store, folderOf(file), isNaming ? basename(file) : undefined, step),
  });
  if (isWritten) flushDirectory(dirname(path));
  return isWritten;
}

function folderOf(file: string): string {
  return file.includes('/') ? dirname(file) : '';
}

/** A reader sees the old bytes or the new ones, whatever happens to this process or the disk. */
export function replaceFile(store: Store, file: string, bytes: Uint8Array | string): void {
  ensureFolder(store, folderOf(file));
  commit(store, file, bytes, false);
}

/** As `replaceFile`, but gives false and writes nothing where the name is taken. */
export function createFile(store: Store, file: string, bytes: Uint8Array | string): boolean {
  ensureFolder(store, folderOf(file));
  return commit(store, file, bytes, true);
}

/**
 * A replaced file shows in no listing, and neither a sandbox nor another machine shares our write log. So this leaves an
 * empty temporary file that names the record. Every feed then looks at the record again, and the pointer goes after a day.
 */
export function pointToChange(store: Store, file: string): void {
  if (hasLog(store, folderOf(file)))
    orNothing(() => writeFileSync(temporaryFor(pathOf(store, file)), '', { flag: 'wx' }));
}

/**
 * Has every index read a record again, though its bytes stay as they are. A ruling that is proven counts even once its
 * file is gone, so if that file went before an index had seen it, nothing else would show that its need has changed.
 */
export function touch(store: Store, file: string): void {
  const path = pathOf(store, file);
  orNothing(() => {
    const stats = lstatSync(path);
    // To set the mode that it has changes the file's ctime alone, which no sync tool minds.
    if (stats.isFile()) chmodSync(path, stats.mode);
    noteWrite(store, file);
  });
}

export function moveFile(store: Store, file: string, to: string): void {
  ensureFolder(store, folderOf(to));
  renameSync(pathOf(store, file), pathOf(store, to));
}

export function removeFile(store: Store, file: string): void {
  removeIfThere(pathOf(store, file));
}

/** Removes a folder if it is empty. One that is not, or is gone already, is no failure. */
export function removeEmptyFolder(store: Store, folder: string): void {
  orNothing(() => rmdirSync(pathOf(store, folder)));
}

/** Runs `work` as the only writer of a folder. It must write through the store that it is given. */
export function withLock<T>(store: Store, folder: string, work: (locked: Store) => T): T {
  const lock = pathOf(store, `locks/${folder.replaceAll('/', '-') || 'top'}`);
  if (store.locks.some((token) => dirname(token) === lock)) return work(store);
  ensureFolder(store, 'locks');
  const token = takeLock(lock);
  try {
    return work({ ...store, locks: [...store.locks, token] });
  } finally {
    releaseLock(token);
  }
}

/** Below this, starting a program costs more than flushing each file. */
const MANY = 32;
const SYNC_PROGRAMS = ['/usr/bin/sync', '/bin/sync'];

/** Node has no `syncfs`. On Linux's local file systems, one such call stands for a flush of every file. */
function flushFileSystem(store: Store, folder: string): boolean {
  const program = hasReliableFolderTimes(store) && SYNC_PROGRAMS.find(existsSync);
  return !!program && runProgram(program, ['-f', pathOf(store, folder)], { env: {} }).status === 0;
}

interface Options {
  /** Told of each file that was written. */
  onCreated?(file: string): void;
  /** Shows life where each flush is a wait of its own. */
  onFlushed?(): void;
}

/** As `createFile` for many files of one folder, with one wait for the disk. None has its name before all are flushed. */
export function createFiles(
  store: Store,
  folder: string,
  files: ReadonlyMap<string, Uint8Array>,
  { onCreated, onFlushed }: Options,
): void {
  const temporaries: string[] = [];
  let locked = store;
  ensureFolder(store, folder);
  try {
    const staged = [...files].map(([file, bytes]) => {
      const path = pathOf(store, file);
      const temporary = temporaryFor(path);
      temporaries.push(temporary);
      const beforeRename = (): void => assertLocksOwned(locked);
      return { file, publish: stageFile(path, temporary, bytes, { onlyIfFree: true, beforeRename }) };
    });
    if (files.size < MANY || !flushFileSystem(store, folder)) {
      for (const temporary of temporaries) {
        flush(temporary);
        onFlushed?.();
      }
    }
    withLock(store, folder, (owned) => {
      locked = owned;
      for (const { file, publish } of staged) if (publish()) onCreated?.(file);
    });
  } finally {
    temporaries.forEach(removeIfThere);
  }
  flushDirectory(pathOf(store, folder));
}
