import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { orNothing } from '../domain/errors';

// A journal is a file that only grows. Each line is a key, a tab and JSON, so many processes can add to it with no
// lock, and a reader parses only the lines that it wants. A line that a kill has cut short is skipped.

/** By file, what this process could not write, as in a sandbox. It still reads it back. */
const unsaved = new Map<string, string>();

export function journalLine(key: string, value: unknown): string {
  return `\n${key}\t${JSON.stringify(value)}`;
}

export function appendTo(file: string, key: string, value: unknown): void {
  appendFileSync(file, journalLine(key, value), { mode: 0o600 });
}

/** As `appendTo`, for what can be worked out again. It never throws. */
export function noteIn(file: string, key: string, value: unknown): void {
  try {
    appendTo(file, key, value);
  } catch {
    unsaved.set(file, (unsaved.get(file) ?? '') + journalLine(key, value));
  }
}

export function hasUnsavedNotes(): boolean {
  return unsaved.size > 0;
}

/** Oldest first. A journal that exists and cannot be read throws, as what it holds may be a no. */
export function entriesUnder<T>(file: string, key: string): T[] {
  const saved = existsSync(file) ? readFileSync(file) : Buffer.alloc(0);
  const bytes = unsaved.has(file) ? Buffer.concat([saved, Buffer.from(unsaved.get(file) ?? '')]) : saved;
  const start = Buffer.from(`\n${key}\t`);
  const entries: T[] = [];
  for (let at = bytes.indexOf(start); at >= 0; at = bytes.indexOf(start, at + 1)) {
    const end = bytes.indexOf('\n', at + 1);
    const entry = orNothing<T>(() => JSON.parse(bytes.toString('utf8', at + start.length, end < 0 ? undefined : end)));
    if (entry !== undefined) entries.push(entry);
  }
  return entries;
}
