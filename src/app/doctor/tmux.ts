import { type CheckResult, ok, skipped, warning } from '../../domain/errors';
import { shellWord } from '../../domain/text/shell-words';
import { type Environment, findProgram } from '../../system/programs/run';
import { socketOf, tmux } from '../../system/programs/tmux';
import type { UserFile } from '../../system/settings/user-file';
import { boundKey, COUNT_OPTION, FREE_KEYS, OUR_BINDING, statusInvocation, tmuxConfig } from '../setup/tmux';
import { checkCommand, type Installation, setupMend } from './finding';

const NO_SERVER = /^no server running|No such file or directory/;

function keyFaults(installation: Installation, key: string, load: string): CheckResult[] {
  const { env } = installation;
  const bindingOf = (each: string): string =>
    tmux(socketOf(env), ['list-keys', '-T', 'prefix', each], env).stdout ?? '';
  const binding = bindingOf(key).trim();
  if (OUR_BINDING.every((word) => binding.includes(word))) return [];
  if (binding === '') return [warning(`The running tmux has not bound ${key} to the inbox.`, load)];
  const free = FREE_KEYS.find((each) => bindingOf(each) === '') ?? 'KEY';
  const mend = setupMend(installation, `tmux --key ${free}`);
  return [warning(`The key ${key} does not open the inbox, as it is taken: ${binding}`, mend)];
}

function countFaults(env: Environment): CheckResult[] {
  const shown = tmux(socketOf(env), ['display-message', '-p', '#{status-left}#{status-right}'], env).stdout ?? '';
  if (shown.includes(COUNT_OPTION) || shown.includes('status --short')) return [];
  const message = 'The running tmux shows no count: a theme or a later line has replaced `status-right`.';
  return [warning(message, `Put \`#(#{${COUNT_OPTION}})\` into the status text of that theme or line.`)];
}

/** Asks the running tmux, as a sourced file, a plugin or a theme can undo our lines. */
function askServer(installation: Installation, { path, text }: UserFile): CheckResult | CheckResult[] {
  const { env } = installation;
  const load = `Run \`tmux source-file ${shellWord(path)}\`.`;
  const { status, stdout, stderr } = tmux(socketOf(env), ['show-options', '-gqv', COUNT_OPTION], env);
  if (NO_SERVER.test(stderr ?? '')) return ok(`The count and the popup key are in ${path}. No tmux is running.`);
  if (status !== 0) return warning(`tmux cannot be asked: ${stderr?.trim() || 'no answer'}.`, 'Run `tmux info`.');
  if (stdout.trim() === '') return warning(`The running tmux has not loaded our lines in ${path}.`, load);
  const key = boundKey(text);
  const faults = [...countFaults(env), ...(key ? keyFaults(installation, key, load) : [])];
  return faults.length > 0 ? faults : ok('The running tmux has the count and the popup key.');
}

export function tmuxResults(installation: Installation): CheckResult | CheckResult[] {
  const { env } = installation;
  if (!findProgram('tmux', env.PATH)) return skipped('tmux is not installed.');
  const file = tmuxConfig(env);
  const invocation = statusInvocation(file.text);
  if (!invocation) return warning(`${file.path} has no status count or popup key.`, setupMend(installation, 'tmux'));
  const fault = checkCommand(installation, { target: 'tmux', what: 'The status count', invocation });
  return fault ?? askServer(installation, file);
}
