import { closeSync, existsSync, fsyncSync, mkdirSync, openSync, renameSync, rmdirSync, writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { FORMAT } from '../../../schemas/store';
import { NeedsError, orNothing } from '../../domain/errors';
import { removeIfThere, temporaryFor, writeAtomically } from '../../system/files/atomic-write';
import { isLogged, logged } from '../cache/change-log';
import { createRoot, FORMAT_FILE, type Store } from '../store';
import { hasFolder, MOST_RECORD_BYTES, pathOf } from './read';

/** Creates the folder, and with the first one the store itself: there is no init step. */
export function ensureFolder(store: Store, folder: string): void {
  if (folder !== '' && hasFolder(store, folder)) return;
  createRoot(store);
  if (!existsSync(pathOf(store, FORMAT_FILE))) commit(store, FORMAT_FILE, `{"format": ${FORMAT}}\n`, true);
  mkdirSync(pathOf(store, folder), { recursive: true });
}

export function flush(path: string): void {
  const descriptor = openSync(path, 'r');
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Makes the rename outlast a power cut. Some mounts cannot flush a directory, and the write stands all the same. */
export function flushDirectory(path: string): void {
  try {
    flush(path);
  } catch {}
}

/** A process that stalled for so long that its lock was broken must not write over its successor. */
export function assertLocksHeld(store: Store): void {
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
    beforeRename: () => assertLocksHeld(store),
    around: (step, isNaming) => logged(store, folderOf(file), isNaming ? [basename(file)] : [], step),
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
 * Another host that works in this store cannot read our log, and a replaced file shows in no listing. So this leaves an
 * empty temporary file that names the record. That host then reads it again, and `tick` removes the file after a day.
 */
export function pointToChange(store: Store, file: string): void {
  if (isLogged(store, folderOf(file)) && hasFolder(store, 'events'))
    orNothing(() => writeFileSync(temporaryFor(pathOf(store, file)), '', { flag: 'wx' }));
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
  try {
    rmdirSync(pathOf(store, folder));
  } catch {}
}
