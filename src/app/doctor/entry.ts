import { broken, type CheckResult, warning } from '../../domain/check-result';
import { messageOf } from '../../domain/errors';
import { shellWord } from '../../domain/text/shell-words';
import type { Environment } from '../../system/programs';
import { scriptPath } from '../../system/self';
import { type Invocation, targetOf } from '../../system/settings/invocation';
import { realPathOf } from '../../system/work-files';
import { loadConfig } from '../context/config';
import { hostOf, storeDirOf } from '../startup/open-context';
import type { Installation } from './finding';

/** The command that sets a target up for the store under examination. */
export function setupMend({ contextOptions: { dir } }: Installation, target: string): string {
  return `Run \`needs setup ${target}${dir ? ` --dir ${shellWord(dir)}` : ''}\`.`;
}

function otherPlace(
  { contextOptions, context }: Installation,
  { variables, dir }: Invocation,
  inherited: Environment,
): string {
  if (!context) return '';
  const theirs = { env: { ...inherited, ...variables }, cwd: contextOptions.cwd, dir };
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
  const { what, invocation, inherited = installation.contextOptions.env } = entry;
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
