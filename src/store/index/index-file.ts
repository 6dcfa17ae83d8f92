import type { NeedRow } from '../../domain/needs/view';
import { hasUnsavedNotes } from '../../system/state/logs';
import { readCache, writeCache } from '../cache/cache-file';
import { logChange } from '../cache/change-log';
import type { NeedReader } from '../records/need-reader';
import type { Store } from '../store';
import type { Scans } from './scan';

/** Raise this when the shape or the meaning of the index changes. */
const VERSION = 7;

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

/** A row for each need that is open, undelivered or newly defaulted. */
export interface Index {
  live: Entry[];
  closed: Closed;
  /** Defaults from before this time have no row. */
  defaultsSince: number;
  /** Ids with an unreadable file or a conflict copy. They are read every time. */
  alwaysRead: string[];
  /** How far it has read the logs of needs/ and rulings/. */
  cursors: string[];
  scans: Scans;
  /** Whose word counted when it was made. */
  basis: string;
}

export const NO_INDEX: Index = {
  live: [],
  closed: { token: '', recent: {} },
  defaultsSince: 0,
  alwaysRead: [],
  cursors: [],
  scans: {},
  basis: '',
};

function indexFile({ cache }: Store): string {
  return `${cache}/index-${VERSION}`;
}

export function readIndex(store: Store): Index {
  const bytes = readCache(indexFile(store));
  return bytes ? JSON.parse(bytes.toString('utf8', bytes.indexOf('\n') + 1)) : NO_INDEX;
}

/** Its first line is the ids of the open needs, which `noteOpen` can search without parsing the rest. */
export function writeIndex(store: Store, index: Index): void {
  // The next process that can write the state folder must read these needs again, to keep their proofs.
  if (hasUnsavedNotes()) return;
  const open = index.live.flatMap(({ row }) => (row.status === 'open' ? row.id : []));
  writeCache(indexFile(store), () => Buffer.from(`${open.join(' ')}\n${JSON.stringify(index)}`));
}

/** A need that was edited in place may have reopened, and `list` must not go on taking it for closed. */
export function noteOpen({ store, catalogs }: NeedReader, id: string): void {
  const bytes = catalogs.needs.cursor === '' ? undefined : readCache(indexFile(store));
  if (bytes && !bytes.subarray(0, bytes.indexOf('\n')).includes(id)) logChange(store, 'needs', [`${id}.yaml`]);
}

export function closedRowsFile({ cache }: Store): string {
  return `${cache}/history-rows-${VERSION}`;
}

export function closedFile({ cache }: Store): string {
  return `${cache}/closed-${VERSION}`;
}
