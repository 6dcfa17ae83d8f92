import { fingerprint } from '../../domain/hash';
import { textsOfNeed } from '../../domain/history/search';
import { closedAtOf, type NeedRow } from '../../domain/needs/view';
import { projectOf } from '../../domain/projects';
import type { NeedWithRulings } from '../../domain/rulings/state';
import { uniqueWord } from '../../system/atomic-write';
import { readCache, writeCache } from '../cache/cache-file';
import type { Store } from '../store';
import { type Closed, closedFile } from './index-file';

// The closed needs in the order of their closing, a line of JSON each. Most lines are in a file that only the history
// reads, and the latest changes are in the index. A line only names a need: what it says is read from its records.

const MOST_RECENT = 400;

/** `version` changes with the text that a search covers. */
export type ClosedNeed = [at: string, id: string, status: string, host: string, project: string, version: string];

/** Empty for a need that is open. */
export function closedLineOf(found: NeedWithRulings, row: NeedRow): string {
  if (row.status === 'open') return '';
  const version = fingerprint(textsOfNeed(found).join('\n'), 8);
  const closed: ClosedNeed = [closedAtOf(row), row.id, row.status, row.pane.host, projectOf(row), version];
  return JSON.stringify(closed);
}

/** Nothing where the file is lost, or belongs to another index. */
function settledLines(store: Store, token: string): Buffer | undefined {
  if (token === '') return Buffer.alloc(0);
  const bytes = readCache(closedFile(store));
  return bytes?.toString('latin1', 0, token.length) === token ? bytes.subarray(token.length) : undefined;
}

function* merged(settled: Buffer, recent: Closed['recent']): Generator<string> {
  const waiting = Object.values(recent).filter(Boolean).sort();
  for (let start = 0; start < settled.length; ) {
    const end = settled.indexOf('\n', start);
    const line = settled.toString('utf8', start, end);
    start = end + 1;
    while ((waiting.at(-1) ?? '') > line) yield waiting.pop() as string;
    if (!((line.split('"', 4)[3] as string) in recent)) yield line;
  }
  yield* waiting.reverse();
}

/** Newest first, and decoded only as far as they are taken. Nothing where the index must be built again. */
export function closedLines(store: Store, { token, recent }: Closed): Iterable<string> | undefined {
  const settled = settledLines(store, token);
  return settled && merged(settled, recent);
}

/** Moves the recent lines to the file, once they are many. */
export function compacted(store: Store, closed: Closed): Closed {
  if (Object.keys(closed.recent).length <= MOST_RECENT) return closed;
  const lines = closedLines(store, closed);
  // The history will build the index again, so these are of no use.
  if (!lines) return { ...closed, recent: {} };
  const token = `${uniqueWord()}\n`;
  writeCache(closedFile(store), () => Buffer.from(token + Array.from(lines, (line) => `${line}\n`).join('')));
  return settledLines(store, token) ? { token, recent: {} } : closed;
}
