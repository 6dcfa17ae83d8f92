import { asNeedsError } from '../../domain/errors';
import type { Context, ContextOptions } from '../context/context';

/** `warning` is something that is missing or in doubt; `broken` is something that is meant to work and cannot. */
export interface Result {
  status: 'ok' | 'skipped' | 'warning' | 'broken';
  message: string;
  /** Empty where there is nothing to do. */
  mend: string;
}

export interface Finding extends Result {
  /** What was checked, such as `store` or `claude.hooks`. */
  name: string;
}

/** There is no context where the config or the store is broken, and the other checks still run. */
export interface Patient {
  contextOptions: ContextOptions;
  context: Context | undefined;
}

export function ok(message: string): Result {
  return { status: 'ok', message, mend: '' };
}

export function skipped(message: string, mend = ''): Result {
  return { status: 'skipped', message, mend };
}

export function warning(message: string, mend: string): Result {
  return { status: 'warning', message, mend };
}

export function broken(message: string, mend: string): Result {
  return { status: 'broken', message, mend };
}

function resultsOf(error: unknown): Result[] {
  const { message, hint, problems } = asNeedsError(error);
  if (problems.length === 0) return [broken(message, hint)];
  // A refusal of set-up says that nothing was changed, which is no news here.
  const lead = problems.some(({ rule }) => rule === 'setup') ? '' : `${message} `;
  return problems.map((problem) => broken(`${lead}${problem.field}: ${problem.message}`, problem.mend));
}

/** A check that throws has found something broken, and does not stop the others. */
export function examine(name: string, check: () => Result | Result[]): Finding[] {
  let results: Result[];
  try {
    results = [check()].flat();
  } catch (error) {
    results = resultsOf(error);
  }
  return results.map((result) => ({ name, ...result }));
}
