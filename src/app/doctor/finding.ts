import { asNeedsError, broken, type CheckResult, messageOf, skipped, warning } from '../../domain/errors';
import { shellWord } from '../../domain/text/shell-words';
import { realPathOf } from '../../system/files/work-files';
import type { Environment } from '../../system/programs/run';
import { scriptPath } from '../../system/programs/self';
import { type Invocation, targetOf } from '../../system/settings/invocation';
import { loadConfig } from '../context/config';
import type { Context, ContextOptions } from '../context/context';
import { hostOf, storeDirOf } from '../startup/open-context';

export interface Finding extends CheckResult {
  /** What was checked, such as `store` or `cron`. */
  name: string;
}

/** What doctor checks. It has no context where the config or the store is broken; the other checks still run. */
export interface Installation extends ContextOptions {
  context: Context | undefined;
}

export const CONFIG_IS_BROKEN = skipped('Not checked until the config is mended.');
export const NO_STORE = skipped('Not checked: no store could be opened.');

function resultsOf(error: unknown): CheckResult[] {
  const { message, hint, problems } = asNeedsError(error);
  if (problems.length === 0) return [broken(message, hint)];
  // Set-up's own message says that nothing was changed, which makes no sense from doctor.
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

/** The command that sets a target up for the store under examination. */
export function setupMend({ dir }: Installation, target: string): string {
  return `Run \`needs setup ${target}${dir ? ` --dir ${shellWord(dir)}` : ''}\`.`;
}

function otherPlace({ cwd, context }: Installation, { variables, dir }: Invocation, inherited: Environment): string {
  if (!context) return '';
  const theirs = { env: { ...inherited, ...variables }, cwd, dir };
  try {
    const { config } = loadConfig(theirs.env, theirs.cwd);
    const [root, host] = [storeDirOf(theirs, config).value, hostOf(theirs.env, config).value];
    if (realPathOf(root) !== realPathOf(context.store.root))
      return `uses the store ${root}, not ${context.store.root}.`;
    return host === context.store.host ? '' : `reports as the host ${host}, not ${context.store.host}.`;
  } catch (error) {
    return `cannot start. ${messageOf(error)}`;
  }
}

/** What is wrong with an installed command, if anything. `inherited` is the environment that it would be run in. */
export function checkCommand(
  installation: Installation,
  entry: { target: string; what: string; invocation: Invocation; inherited?: Environment },
): CheckResult | undefined {
  const { what, invocation, inherited = installation.env } = entry;
  const mend = setupMend(installation, entry.target);
  const target = targetOf(invocation, inherited);
  if ('lost' in target) return broken(`${what} runs ${target.lost}, which is not there.`, mend);
  if (invocation.program.length > 1)
    return warning(`${what} names Node by its path, so it stops working when Node is upgraded.`, mend);
  const elsewhere = otherPlace(installation, invocation, inherited);
  if (elsewhere) return broken(`${what} ${elsewhere}`, mend);
  const script = realPathOf(target.script);
  if (script === realPathOf(scriptPath())) return undefined;
  return warning(`${what} runs another copy of needs, ${script}.`, mend);
}
