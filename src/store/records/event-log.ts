import { closeSync, constants, fstatSync, lstatSync, openSync, writeSync } from 'node:fs';
import { hasFolder, pathOf, readBytes, safeName } from '../../system/files/rooted-files';
import { ensureFolder, moveFile, withLock } from '../files/write';
import type { Store } from '../store';

/** The log is two files of at most this size: the current one, and the one before it. */
const ROTATE_AT_BYTES = 1024 * 1024;
const APPEND =
  constants.O_WRONLY | constants.O_APPEND | constants.O_CREAT | constants.O_NOFOLLOW | constants.O_NONBLOCK;

function folderOf({ host }: Store): string {
  return `events/${safeName(host)}`;
}

export function logFiles(store: Store): [previous: string, current: string] {
  return [`${folderOf(store)}/previous.jsonl`, `${folderOf(store)}/current.jsonl`];
}

function rotate(store: Store): void {
  const [previous, current] = logFiles(store);
  withLock(store, 'events', (locked) => {
    const size = lstatSync(pathOf(store, current), { throwIfNoEntry: false })?.size ?? 0;
    if (size >= ROTATE_AT_BYTES) moveFile(locked, current, previous);
  });
}

export function appendEvent(store: Store, event: object): void {
  ensureFolder(store, folderOf(store));
  const descriptor = openSync(pathOf(store, logFiles(store)[1]), APPEND);
  try {
    writeSync(descriptor, `${JSON.stringify(event)}\n`);
    if (fstatSync(descriptor).size >= ROTATE_AT_BYTES) rotate(store);
  } finally {
    closeSync(descriptor);
  }
}

/** A write that a full disk cut short leaves the start of a line, and the next event follows it. */
function wholeEvent(line: string): string[] {
  const event = line.slice(Math.max(0, line.lastIndexOf('{"type":"')));
  try {
    JSON.parse(event);
    return [event];
  } catch {
    return [];
  }
}

/** This host's events, oldest first, each a line of JSON. */
export function readEvents(store: Store): string[] {
  if (!hasFolder(store, folderOf(store))) return [];
  const [previous, current] = logFiles(store);
  // The current file first: where it rotates meanwhile, its lines come twice instead of never.
  const newer = readBytes(store, current)?.toString() ?? '';
  const older = readBytes(store, previous)?.toString() ?? '';
  const text = newer !== '' && older.startsWith(newer) ? older : `${older}\n${newer}`;
  return text.split('\n').filter(Boolean).flatMap(wholeEvent);
}
