import { appendFileSync, readFileSync, renameSync, statSync } from 'node:fs';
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

/** Up to this many lookups in one operation, searching a journal is quicker than sorting its lines by key. */
const FEW_LOOKUPS = 300;
const MOST_OPENED = 800;

/** The journals that a long operation has read, as it would otherwise read each again for every need. */
const opened = new Map<string, { state: string; bytes: Buffer; starts: Map<string, number[]> }>();
let lookups = 0;

function startsOf(bytes: Buffer, key: string): number[] {
  const start = Buffer.from(`\n${key}\t`);
  const starts: number[] = [];
  for (let at = bytes.indexOf(start); at >= 0; at = bytes.indexOf(start, at + 1)) starts.push(at + start.length);
  return starts;
}

function startsByKey(bytes: Buffer): Map<string, number[]> {
  const starts = new Map<string, number[]>();
  for (const { 1: key = '', index, 0: start } of bytes.toString('latin1').matchAll(/\n([^\t\n]*)\t/g))
    starts.set(key, [...(starts.get(key) ?? []), index + start.length]);
  return starts;
}

function search(file: string, key: string): { bytes: Buffer; starts: number[] } {
  if (lookups++ === 0)
    queueMicrotask(() => {
      lookups = 0;
      opened.clear();
    });
  const stats = orNothing(() => statSync(file, { throwIfNoEntry: false }));
  const state = `${stats?.size} ${stats?.ctimeMs}`;
  let known = opened.get(file);
  if (known?.state !== state || unsaved.has(file)) {
    const saved = stats ? readFileSync(file) : Buffer.alloc(0);
    const bytes = unsaved.has(file) ? Buffer.concat([saved, Buffer.from(unsaved.get(file) ?? '')]) : saved;
    // One that is being added to is not worth sorting again.
    if (lookups <= FEW_LOOKUPS || known) return { bytes, starts: startsOf(bytes, key) };
    if (opened.size >= MOST_OPENED) opened.clear();
    known = { state, bytes, starts: startsByKey(bytes) };
    opened.set(file, known);
  }
  return { bytes: known.bytes, starts: known.starts.get(key) ?? [] };
}

/** Oldest first. A journal that exists and cannot be read throws, as it may contain a refusal by the person. */
export function entriesUnder<T>(file: string, key: string): T[] {
  const { bytes, starts } = search(file, key);
  return starts.flatMap((start) => {
    const end = bytes.indexOf('\n', start);
    const entry = orNothing<T>(() => JSON.parse(bytes.toString('utf8', start, end < 0 ? undefined : end)));
    return entry === undefined ? [] : [entry];
  });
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
