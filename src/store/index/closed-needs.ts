import { fingerprint } from '../../domain/hash';
import { closedAtOf, type NeedRow, textsOfNeed } from '../../domain/needs/view';
import { projectOf } from '../../domain/projects';
import type { NeedWithRulings } from '../../domain/rulings/state';
import { uniqueWord } from '../../system/files/atomic-write';
import { readInPart, writeCache } from '../cache/cache-file';
import type { Store } from '../store';
import { type Closed, closedFile } from './index-file';

// The closed needs in the order of their closing, a line of JSON each. Most lines are in a file that only the history
// reads, and the latest changes are in the index. A line only names a need: what it says is read from its records.

/** `tick` moves them well before a command would have to. */
const MOST_RECENT = { tick: 200, command: 400 };
const CHUNK_BYTES = 32 * 1024;

/** `version` changes with the text that a search covers. */
export type ClosedNeed = [at: string, id: string, status: string, host: string, project: string, version: string];

/** Empty for a need that is open. */
export function closedLineOf(found: NeedWithRulings, row: NeedRow): string {
  if (row.status === 'open') return '';
  const version = fingerprint(textsOfNeed(found).join('\n'), 8);
  const closed: ClosedNeed = [closedAtOf(row), row.id, row.status, row.pane.host, projectOf(row), version];
  return JSON.stringify(closed);
}

/** The whole lines from this byte on, as far as one read goes. Nothing where the file is lost, damaged or replaced. */
function chunkAt(store: Store, token: string, start: number): Buffer | undefined {
  if (token === '') return Buffer.alloc(0);
  return readInPart(closedFile(store), token, (text) => {
    for (let size = CHUNK_BYTES; ; size *= 2) {
      const bytes = text.subarray(start, start + size);
      if (bytes.includes('\n') || bytes.length < size) return bytes.subarray(0, bytes.lastIndexOf('\n') + 1);
    }
  });
}

/** Newest first, and read only as far as they are taken. It ends with `undefined` where it cannot go on. */
export function* closedLines(store: Store, { token, recent }: Closed): Generator<string | undefined> {
  const waiting = Object.values(recent).filter(Boolean).sort();
  for (let start = 0; ; ) {
    const chunk = chunkAt(store, token, start);
    if (!chunk) return yield undefined;
    if (chunk.length === 0) return yield* waiting.reverse();
    start += chunk.length;
    for (const line of chunk.toString('utf8', 0, chunk.length - 1).split('\n')) {
      while ((waiting.at(-1) ?? '') > line) yield waiting.pop() as string;
      if (!((line.split('"', 4)[3] as string) in recent)) yield line;
    }
  }
}

/** Moves the recent lines to the file, once they are many. */
export function compacted(store: Store, closed: Closed, by: keyof typeof MOST_RECENT): Closed {
  if (Object.keys(closed.recent).length <= MOST_RECENT[by]) return closed;
  const token = `${uniqueWord()}\n`;
  const chunks: Buffer[] = [];
  let text = token;
  for (const line of closedLines(store, closed)) {
    // The history will build the index again, so these are of no use.
    if (line === undefined) return { ...closed, recent: {} };
    text += `${line}\n`;
    if (text.length < CHUNK_BYTES) continue;
    chunks.push(Buffer.from(text));
    text = '';
  }
  writeCache(closedFile(store), () => Buffer.concat([...chunks, Buffer.from(text)]));
  return chunkAt(store, token, 0) ? { token, recent: {} } : closed;
}
