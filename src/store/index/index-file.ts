import type { NeedRow } from '../../domain/needs/view';
import { readCache, writeCache } from '../cache/cache-file';
import type { Unreadable } from '../records/collection';
import type { Store } from '../store';

/** Raise this when the shape or the meaning of the index changes. */
const VERSION = 5;

export interface Entry {
  signature: number;
  row: NeedRow;
  /** A session has yet to be told something about it. */
  hasNews?: boolean;
  /** It changes at its deadline, with no file changing. */
  hasEarlyDefault?: boolean | undefined;
}

/** See closed-needs.ts. */
export interface Closed {
  /** Begins the file that holds all the other lines; empty while there is none. */
  token: string;
  /** By id, the lines that replace the file's. An empty one takes the need out. */
  recent: Record<string, string>;
}

/** A row for each need that is open, undelivered or newly defaulted, and only the names of the rest. */
export interface Index {
  live: Entry[];
  closed: Closed;
  /** Defaults from before this time have no row. */
  defaultsSince: number;
  /** Ids with an unreadable file or a conflict copy. They are read every time. */
  alwaysRead: string[];
  strays: Unreadable[];
  /** The signatures of needs/ and rulings/ from before they were listed. */
  folders: number[];
  /** The files in each of the two, with a "/" between. Decoded only when asked for. */
  names(): string[];
  /** How many files needs/ has. */
  size: number;
  /** Ties the index to the snapshot that it was built from, as two commands may each write one of the two files. */
  snapshotToken: string;
}

export const NO_INDEX: Index = {
  live: [],
  closed: { token: '', recent: {} },
  defaultsSince: 0,
  alwaysRead: [],
  strays: [],
  folders: [],
  names: () => [],
  size: 0,
  snapshotToken: '',
};

/** No file name holds a NUL, and JSON escapes it. */
const SEPARATOR = '\0';

function indexFile({ cache }: Store): string {
  return `${cache}/index-${VERSION}`;
}

export function readIndex(store: Store): Index {
  const bytes = readCache(indexFile(store));
  if (!bytes) return NO_INDEX;
  const end = bytes.indexOf(SEPARATOR);
  const index = JSON.parse(bytes.toString('utf8', 0, end));
  return { ...index, names: () => bytes.toString('utf8', end + 1).split(SEPARATOR) };
}

export function writeIndex(store: Store, index: Index): void {
  writeCache(indexFile(store), () => Buffer.from([JSON.stringify(index), ...index.names()].join(SEPARATOR)));
}

export function snapshotFile({ cache }: Store): string {
  return `${cache}/snapshot-${VERSION}`;
}

export function closedFile({ cache }: Store): string {
  return `${cache}/closed-${VERSION}`;
}
