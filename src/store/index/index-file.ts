import type { NeedRow } from '../../domain/needs/view';
import { readCache, writeCache } from '../cache/cache-file';
import type { Unreadable } from '../records/collection';
import type { Store } from '../store';

/** Change it with the shape or the meaning of a row. */
const VERSION = 1;

export interface Entry {
  signature: number;
  row: NeedRow;
}

/** A row for each open or undelivered need, and only the names of the rest. */
export interface Index {
  live: Entry[];
  /** Ids with an unreadable file or a conflict copy. They are read every time. */
  troubled: string[];
  strays: Unreadable[];
  /** The signatures of needs/ and rulings/ from before they were listed. */
  folders: number[];
  /** The files in each of the two, with a "/" between. Decoded only when asked for. */
  names(): string[];
  /** Names the survey that it grew from. Two commands may write at once, and each file alone would look sound. */
  survey: string;
}

export const NO_INDEX: Index = { live: [], troubled: [], strays: [], folders: [], names: () => [], survey: '' };

/** No file name holds one, and JSON escapes it. */
const PARTITION = '\0';

function indexFile({ cache }: Store): string {
  return `${cache}/index-${VERSION}`;
}

export function readIndex(store: Store): Index {
  const bytes = readCache(indexFile(store));
  if (!bytes) return NO_INDEX;
  const end = bytes.indexOf(PARTITION);
  const index = JSON.parse(bytes.toString('utf8', 0, end));
  return { ...index, names: () => bytes.toString('utf8', end + 1).split(PARTITION) };
}

export function writeIndex(store: Store, index: Index): void {
  writeCache(indexFile(store), () => Buffer.from([JSON.stringify(index), ...index.names()].join(PARTITION)));
}

export function snapshotFile({ cache }: Store): string {
  return `${cache}/survey-${VERSION}`;
}
