import { appendFileSync, mkdirSync, readFileSync, renameSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { orNothing } from '../domain/errors';
import { secrets } from '../domain/text/on-demand';
import { ourFolder } from './places';
import type { Environment } from './programs';

/** A failure in work that has nobody to tell: a hook, a provider's request, a step of `tick`. */
export interface LoggedError {
  at: string;
  source: 'hook' | 'provider' | 'tick' | 'wake' | 'notify';
  message: string;
}

const ROTATE_AT_BYTES = 128 * 1024;

export function errorLogFile(env: Environment): string {
  return join(ourFolder(env, 'STATE'), 'errors.jsonl');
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
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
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
