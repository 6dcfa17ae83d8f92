import { broken, type CheckResult, skipped } from '../../domain/check-result';
import { asNeedsError } from '../../domain/errors';
import type { Context, ContextOptions } from '../context/context';

export interface Finding extends CheckResult {
  /** What was checked, such as `store` or `cron`. */
  name: string;
}

/** What doctor checks. It has no context where the config or the store is broken; the other checks still run. */
export interface Installation {
  contextOptions: ContextOptions;
  context: Context | undefined;
}

export const CONFIG_IS_BROKEN = skipped('Not checked until the config is mended.');
export const NO_STORE = skipped('Not checked: no store could be opened.');

function resultsOf(error: unknown): CheckResult[] {
  const { message, hint, problems } = asNeedsError(error);
  if (problems.length === 0) return [broken(message, hint)];
  // A refusal of set-up says that nothing was changed, which is no news here.
  const lead = problems.some(({ rule }) => rule === 'setup') ? '' : `${message} `;
  return problems.map((problem) => broken(`${lead}${problem.field}: ${problem.message}`, problem.mend));
}

/** A check that throws has found something broken, and does not stop the others. */
export function runCheck(name: string, check: () => CheckResult | CheckResult[]): Finding[] {
  let results: CheckResult[];
  try {
    results = [check()].flat();
  } catch (error) {
    results = resultsOf(error);
  }
  return results.map((result) => ({ name, ...result }));
}
