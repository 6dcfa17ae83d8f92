import { closeSync, constants, fstatSync, lstatSync, openSync, readdirSync, readFileSync, readSync } from 'node:fs';
import { errnoOf, NeedsError } from '../../domain/errors';
import { fingerprint } from '../../domain/hash';
import type { Rooted } from './signature';

/** Far above any record that the input limits allow. It keeps a stray file from taking all memory. */
export const MOST_RECORD_BYTES = 64 * 1024 * 1024;

export function pathOf(store: Rooted, file: string): string {
  return `${store.root}/${file}`;
}

export function within(folder: string, name: string): string {
  return folder === '' ? name : `${folder}/${name}`;
}

/** Whether the folder exists. It throws where it, or a folder above it, is a link: that could lead out of the store. */
export function hasFolder(store: Rooted, folder: string): boolean {
  let path = store.root;
  for (const part of folder.split('/').filter(Boolean)) {
    path += `/${part}`;
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats) return false;
    if (stats.isDirectory()) continue;
    const what = stats.isSymbolicLink() ? 'a link, and links in a store are never followed' : 'not a directory';
    throw new NeedsError('fault', `The store cannot be read: ${path} is ${what}.`, 'Put a real directory there.');
  }
  return true;
}

export function listFolder(store: Rooted, folder: string): string[] {
  try {
    return hasFolder(store, folder) ? readdirSync(pathOf(store, folder)) : [];
  } catch (error) {
    if (errnoOf(error) === 'ENOENT') return [];
    throw error;
  }
}

function openWithoutFollowing(path: string): number | undefined {
  try {
    return openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  } catch (error) {
    if (errnoOf(error) === 'ENOENT') return undefined;
    if (errnoOf(error) !== 'ELOOP') throw error;
    throw new NeedsError('fault', 'is a link, and links in a store are never followed', 'Put the file itself there.');
  }
}

/** The file's bytes, or nothing where it does not exist. An error's message reads on from the name of the file. */
export function readBytes(store: Rooted, file: string): Buffer | undefined {
  const descriptor = openWithoutFollowing(pathOf(store, file));
  if (descriptor === undefined) return undefined;
  try {
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) throw new NeedsError('fault', 'is not a regular file', 'Move it out of the store.');
    if (stats.size > MOST_RECORD_BYTES) throw new NeedsError('fault', 'is over 64 MiB', 'Move it out of the store.');
    // One call reads nearly every record. Only a file that is growing, or a mount that gives it in parts, takes more.
    const bytes = Buffer.allocUnsafe(stats.size + 1);
    const length = readSync(descriptor, bytes, 0, bytes.length, 0);
    return length === stats.size ? bytes.subarray(0, length) : readFileSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

export const SAFE_NAME = /^[a-z0-9][a-z0-9-]{0,47}$/;
/** Names that Windows or a sync tool will not carry. */
const REFUSED = /^(con|prn|aux|nul|com\d|lpt\d|tmp)$/;

/** A folder name for a host or a board: its own where every file system takes that, else one made from it. */
export function safeName(text: string): string {
  if (SAFE_NAME.test(text) && !REFUSED.test(text)) return text;
  const words = text
    .slice(0, 32)
    .toLowerCase()
    .split(/[^a-z0-9]+/)
    .filter(Boolean);
  return [...words, fingerprint(text, 8)].join('-');
}
