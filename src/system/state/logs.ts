import { appendFileSync, existsSync, readFileSync, renameSync, statSync } from 'node:fs';
import { orNothing } from '../../domain/errors';
import { secrets } from '../../domain/text/on-demand';
import type { Environment } from '../programs/run';
import { StateFolder } from './folder';

// A journal is a file that only grows. Each line is a key, a tab and JSON, so many processes can add to it with no
// lock, and a reader parses only the lines that it wants. A line that a kill has cut short is skipped.

/** The lines that this process could not write, as in a sandbox, by file. It still reads them back. */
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

/** Oldest first. A journal that exists and cannot be read throws, as it may contain a refusal by the person. */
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

/** A failure in work that has nobody to tell: a hook, a provider's request, a step of `tick`. */
export interface LoggedError {
  at: string;
  source: 'hook' | 'provider' | 'tick' | 'wake' | 'notify';
  message: string;
}

const ROTATE_AT_BYTES = 128 * 1024;

export function errorLogFile(env: Environment): string {
  return new StateFolder(env).fileOf('errors.jsonl');
}

/** It never throws: there is nowhere further to report to. */
export function logError(env: Environment, source: LoggedError['source'], message: string): void {
  try {
    const file = errorLogFile(env);
    const trouble: LoggedError = {
      at: new Date().toISOString(),
      source,
      message: secrets().redact(message).slice(0, 500),
    };
    new StateFolder(env).make();
    if ((statSync(file, { throwIfNoEntry: false })?.size ?? 0) > ROTATE_AT_BYTES) renameSync(file, `${file}.old`);
    appendFileSync(file, `${JSON.stringify(trouble)}\n`, { mode: 0o600 });
  } catch {}
}

/** Oldest first. */
export function readLoggedErrors(env: Environment): LoggedError[] {
  const files = [`${errorLogFile(env)}.old`, errorLogFile(env)];
  const lines = files.flatMap((file) => orNothing(() => readFileSync(file, 'utf8').split('\n')) ?? []);
  return lines.flatMap((line) => orNothing<LoggedError>(() => JSON.parse(line)) ?? []);
}
