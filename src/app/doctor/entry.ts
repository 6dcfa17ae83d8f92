import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { messageOf } from '../../domain/errors';
import { findProgram } from '../../system/agent-settings/find-program';
import type { Environment } from '../../system/programs';
import { launcherPath } from '../../system/self';
import { realPathOf } from '../../system/work-files';
import { loadConfig } from '../context/config';
import type { Invocation } from '../setup/invocation';
import { shellWord } from '../setup/shell-words';
import { hostOf, storeDirOf } from '../startup/open-context';
import { broken, type Patient, type Result, warning } from './finding';

/** The command that sets a target up for the store under examination. */
export function setupMend({ contextOptions: { dir } }: Patient, target: string): string {
  return `Run \`needs setup ${target}${dir ? ` --dir ${shellWord(dir)}` : ''}\`.`;
}

function otherPlace(
  { contextOptions, context }: Patient,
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
export function faultOfEntry(
  patient: Patient,
  entry: { target: string; what: string; invocation: Invocation; inherited?: Environment },
): Result | undefined {
  const { what, invocation, inherited = patient.contextOptions.env } = entry;
  const mend = setupMend(patient, entry.target);
  const paths = invocation.program.map((word) => (isAbsolute(word) ? word : findProgram(word, inherited.PATH)));
  const lost = paths.findIndex((path) => !path || !existsSync(path));
  if (lost >= 0) return broken(`${what} runs ${invocation.program[lost]}, which is not there.`, mend);
  const elsewhere = otherPlace(patient, invocation, inherited);
  if (elsewhere) return broken(`${what} ${elsewhere}`, mend);
  const launcher = realPathOf(paths.at(-1) ?? '');
  if (launcher === realPathOf(launcherPath())) return undefined;
  return warning(`${what} runs another copy of needs, ${launcher}.`, mend);
}
