import * as fs from 'node:fs';
import { basename, dirname } from 'node:path';
import { FORMAT } from '../../../schemas/store';
import { errnoOf, NeedsError } from '../../domain/errors';
import { createRoot, FORMAT_FILE, type Store } from '../store';
import { hasFolder, MOST_RECORD_BYTES, pathOf } from './read';

/** Unique enough for a temporary name, without the load of `node:crypto`. */
export function uniqueWord(): string {
  return `${process.pid.toString(36)}-${Math.random().toString(36).slice(2, 12)}`;
}

/** Creates the folder, and with the first one the store itself: there is no init step. */
export function ensureFolder(store: Store, folder: string): void {
  if (folder !== '' && hasFolder(store, folder)) return;
  createRoot(store);
  if (!fs.existsSync(pathOf(store, FORMAT_FILE))) commit(store, FORMAT_FILE, `{"format": ${FORMAT}}\n`, true);
  fs.mkdirSync(pathOf(store, folder), { recursive: true });
}

function writeAndFlush(path: string, bytes: Buffer | string): void {
  const descriptor = fs.openSync(path, 'wx');
  try {
    fs.writeFileSync(descriptor, bytes);
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Makes the rename outlast a power cut. Some mounts cannot flush a directory, and the write stands all the same. */
function flushDirectory(path: string): void {
  try {
    const descriptor = fs.openSync(path, 'r');
    try {
      fs.fsyncSync(descriptor);
    } finally {
      fs.closeSync(descriptor);
    }
  } catch {}
}

function linkIfFree(temporary: string, path: string): boolean {
  try {
    fs.linkSync(temporary, path);
  } catch (error) {
    if (errnoOf(error) === 'EEXIST' || fs.existsSync(path)) return false;
    // FAT and some network mounts have no hard links.
    fs.renameSync(temporary, path);
  }
  return true;
}

/** A process that stalled for so long that its lock was broken must not write over its successor. */
export function assertLocksHeld(store: Store): void {
  if (store.locks.every((token) => fs.existsSync(token))) return;
  const message = 'This write stalled, and another process took its lock. It was not made.';
  throw new NeedsError('fault', message, 'Run the command again.');
}

function commit(store: Store, file: string, bytes: Buffer | string, onlyIfFree: boolean): boolean {
  if (bytes.length > MOST_RECORD_BYTES) {
    throw new NeedsError('usage', `${file} would be over the limit of 64 MiB.`, 'Ask for a smaller change.');
  }
  const path = pathOf(store, file);
  const temporary = `${dirname(path)}/.${basename(path)}.${uniqueWord()}.tmp`;
  try {
    writeAndFlush(temporary, bytes);
    assertLocksHeld(store);
    if (!onlyIfFree) fs.renameSync(temporary, path);
    else if (!linkIfFree(temporary, path)) return false;
  } finally {
    removeIfThere(temporary);
  }
  flushDirectory(dirname(path));
  return true;
}

function removeIfThere(path: string): void {
  try {
    fs.unlinkSync(path);
  } catch (error) {
    if (fs.lstatSync(path, { throwIfNoEntry: false })) throw error;
  }
}

function folderOf(file: string): string {
  return file.includes('/') ? dirname(file) : '';
}

/** A reader sees the old bytes or the new ones, whatever happens to this process or the disk. */
export function replaceFile(store: Store, file: string, bytes: Buffer | string): void {
  ensureFolder(store, folderOf(file));
  commit(store, file, bytes, false);
}

/** As `replaceFile`, but gives false and writes nothing where the name is taken. */
export function createFile(store: Store, file: string, bytes: Buffer | string): boolean {
  ensureFolder(store, folderOf(file));
  return commit(store, file, bytes, true);
}

export function moveFile(store: Store, file: string, to: string): void {
  ensureFolder(store, folderOf(to));
  fs.renameSync(pathOf(store, file), pathOf(store, to));
}

export function removeFile(store: Store, file: string): void {
  removeIfThere(pathOf(store, file));
}

/** Removes a folder if it is empty. One that is not, or is gone already, is no failure. */
export function removeEmptyFolder(store: Store, folder: string): void {
  try {
    fs.rmdirSync(pathOf(store, folder));
  } catch {}
}
