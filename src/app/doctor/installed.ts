import { isIP } from 'node:net';
import type { Client } from '../../clients/client';
import type { SetupInspection } from '../../clients/common/setup-parts';
import { asNeedsError, broken, type CheckResult, messageOf, ok, skipped, warning } from '../../domain/errors';
import { SILENT_AFTER } from '../../domain/sessions/rows';
import { shellWord } from '../../domain/text/shell-words';
import { millis } from '../../domain/time';
import { storeExists } from '../../store/store';
import { homeOf } from '../../system/files/places';
import { realPathOf } from '../../system/files/work-files';
import { type Invocation, targetOf } from '../../system/launcher/launcher';
import { isEverywhere, isLoopback, ownAddresses } from '../../system/network/addresses';
import { type Environment, findProgram, type RunResult } from '../../system/programs/run';
import { scriptPath } from '../../system/programs/self';
import { socketOf, tmux } from '../../system/programs/tmux';
import { CRON_INSTEAD } from '../../system/services/managers';
import { loadConfig } from '../context/config';
import type { Context, ContextOptions } from '../context/context';
import { phoneReceipt, SERVE_UNIT } from '../setup/phone';
import {
  LINK_UNIT,
  SESSION_PROGRAMS,
  serviceManager,
  TICK_UNIT,
  tickInvocation,
  unitInvocation,
} from '../setup/scheduler';
import { isInstalled, setupContext } from '../setup/setup';
import { boundKey, COUNT_OPTION, FREE_KEYS, OUR_BINDING, statusInvocation, tmuxConfig } from '../setup/tmux';
import { hostOf, storeDirOf } from '../startup/open-context';
import { fleetStatus } from '../status/status';

export interface Finding extends CheckResult {
  /** What was checked, such as `store` or `cron`. */
  name: string;
}

/** What doctor checks. It has no context where the config or the store is broken; the other checks still run. */
export interface Installation extends ContextOptions {
  context: Context | undefined;
}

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
  try {
    return [check()].flat().map((result) => ({ name, ...result }));
  } catch (error) {
    return resultsOf(error).map((result) => ({ name, ...result }));
  }
}

/** The command that sets a target up for the store under examination. */
function setupMend({ dir }: Installation, target: string): string {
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

/** What is wrong with a command that set-up wrote into `target`, if anything. `what` names it in the message. */
function checkCommand(here: Installation, target: string, what: string, command: Invocation): CheckResult | undefined {
  // A scheduler passes on next to none of the person's environment.
  const isScheduled = target === 'cron' || target === 'service';
  const inherited = isScheduled ? { HOME: homeOf(here.env) } : here.env;
  const mend = setupMend(here, target);
  const found = targetOf(command, inherited);
  if ('lost' in found && found.lost.startsWith('a working'))
    return broken(`${what} does not find ${found.lost}.`, mend);
  if ('lost' in found) return broken(`${what} runs ${found.lost}, which is not there.`, mend);
  if (command.program.length > 1)
    return warning(`${what} names Node by its path, so it stops working when Node is upgraded.`, mend);
  const elsewhere = otherPlace(here, command, inherited);
  if (elsewhere) return broken(`${what} ${elsewhere}`, mend);
  const script = realPathOf(found.script);
  if (script !== realPathOf(scriptPath())) return warning(`${what} runs another copy of needs, ${script}.`, mend);
  if (!isScheduled) return undefined;
  const lost = SESSION_PROGRAMS.filter(
    (name) => findProgram(name, here.env.PATH) && !findProgram(name, command.variables.PATH),
  );
  return lost.length > 0 ? broken(`${what}'s PATH does not find ${lost.join(', ')}.`, mend) : undefined;
}

export function clientFindings(installation: Installation, client: Client): Finding[] {
  const { name, title } = client;
  if (!isInstalled(client, installation))
    return [{ name, ...skipped(`${title} is not installed.`, `If you install it, run \`needs setup ${name}\`.`) }];
  let setup: ReturnType<typeof setupContext>;
  try {
    setup = setupContext(client, installation);
  } catch (error) {
    return runCheck(`${name}.settings`, () => resultsOf(error));
  }
  const inspection: SetupInspection = {
    ...setup,
    storeRoot: installation.context?.store.root,
    mend: setupMend(installation, name),
    checkCommand: (what, invocation) => checkCommand(installation, name, what, invocation),
  };
  return setup.parts.flatMap((part) => runCheck(`${name}.${part.name}`, () => part.check(inspection)));
}

/** Under the home folder. macOS keeps cron out of these, without asking. */
const GUARDED = ['Documents', 'Desktop', 'Downloads', 'Dropbox', 'Library/Mobile Documents', 'Library/CloudStorage'];

function cronResult(installation: Installation, hasService: boolean): CheckResult {
  const { env, context } = installation;
  const hasCron = findProgram('crontab', env.PATH) !== undefined;
  const invocation = hasCron ? tickInvocation(env) : undefined;
  if (invocation) {
    const fault = checkCommand(installation, 'cron', 'The cron line', invocation);
    const root = process.platform === 'darwin' && context ? `${realPathOf(context.store.root)}/` : '';
    const folder = GUARDED.find((name) => root.startsWith(`${realPathOf(homeOf(env))}/${name}/`));
    if (fault || !folder) return fault ?? ok('The crontab runs `needs tick` each minute.');
    return warning(`macOS may not let cron read the store in ${folder}.`, setupMend(installation, 'service'));
  }
  if (hasService) return skipped('The service takes its place.');
  if (!hasCron) return skipped('There is no `crontab` program.', setupMend(installation, 'service'));
  return warning('The crontab has no line of ours for `needs tick`.', setupMend(installation, 'cron'));
}

/** Nothing where it is not installed: cron will do as well. */
function serviceResults(installation: Installation): CheckResult | [] {
  const manager = serviceManager(installation.env);
  const invocation = unitInvocation(manager, TICK_UNIT);
  if (!invocation) return [];
  const fault = checkCommand(installation, 'service', 'The service', invocation);
  if (fault || manager.isActive(TICK_UNIT)) return fault ?? ok('It runs `needs tick` each minute.');
  return broken(
    `The service is installed, but ${manager.program} does not show it as active.`,
    `${setupMend(installation, 'service')} That takes a login session. ${CRON_INSTEAD}`,
  );
}

/** Only where the service is installed, and there is a peer to keep in step. */
function linkResults(installation: Installation): CheckResult | [] {
  const manager = serviceManager(installation.env);
  if (!installation.context?.config.peers.length || !unitInvocation(manager, TICK_UNIT)) return [];
  return unitInvocation(manager, LINK_UNIT) && manager.isActive(LINK_UNIT)
    ? ok('The service keeps `needs link` running.')
    : broken('The service does not keep `needs link` running.', setupMend(installation, 'service'));
}

/** Only where `needs setup phone` has put the page under the service. */
function phoneResults(installation: Installation): CheckResult | [] {
  const manager = serviceManager(installation.env);
  const { host } = phoneReceipt(installation) ?? {};
  if (!host || !unitInvocation(manager, SERVE_UNIT)) return [];
  const mend = setupMend(installation, 'phone');
  if (isIP(host) && !isLoopback(host) && !isEverywhere(host) && !ownAddresses().some(({ address }) => address === host))
    return broken(`The page is to be served on ${host}, which this machine no longer has.`, mend);
  return manager.isActive(SERVE_UNIT)
    ? ok(`The service serves the page on ${host}.`)
    : broken('The service does not keep `needs serve` running.', mend);
}

function tickResult(installation: Installation, isScheduled: boolean): CheckResult {
  const { context } = installation;
  if (!context || !storeExists(context.store)) return NO_STORE;
  const at = fleetStatus(context).hosts.find(({ host }) => host === context.store.host)?.publishedAt;
  if (at && context.now() - millis(at) <= SILENT_AFTER) return ok(`It last published at ${at}.`);
  const message = `\`needs tick\` has ${at ? `not run since ${at}` : 'never run here'}.`;
  if (!isScheduled) return warning(message, setupMend(installation, 'cron'));
  const mend =
    'Give it a minute. Then see that cron or the service runs, and run `needs tick` yourself to see any error.';
  // A line that was installed a moment ago has not had its turn yet.
  return at ? broken(message, mend) : warning(message, mend);
}

export function upkeepFindings(installation: Installation): Finding[] {
  const service = runCheck('service', () => serviceResults(installation));
  const schedulers = [...runCheck('cron', () => cronResult(installation, service.length > 0)), ...service];
  const isScheduled = schedulers.some(({ status }) => status === 'ok');
  return [
    ...schedulers,
    ...runCheck('link', () => linkResults(installation)),
    ...runCheck('phone', () => phoneResults(installation)),
    ...runCheck('tick', () => tickResult(installation, isScheduled)),
  ];
}

const NO_SERVER = /^no server running|No such file or directory/;
const NO_COUNT = warning(
  'The running tmux shows no count: a theme or a later line has replaced `status-right`.',
  `Put \`#(#{${COUNT_OPTION}})\` into the status text of that theme or line.`,
);

/** Asks the running tmux too, as a sourced file, a plugin or a theme can undo our lines. */
export function tmuxResults(installation: Installation): CheckResult | CheckResult[] {
  const { env } = installation;
  if (!findProgram('tmux', env.PATH)) return skipped('tmux is not installed.');
  const { path, text } = tmuxConfig(env);
  const invocation = statusInvocation(text);
  if (!invocation) return warning(`${path} has no status count or popup key.`, setupMend(installation, 'tmux'));
  const fault = checkCommand(installation, 'tmux', 'The status count', invocation);
  if (fault) return fault;

  const ask = (...args: string[]): RunResult => tmux(socketOf(env), args, env);
  const load = `Run \`tmux source-file ${shellWord(path)}\`.`;
  const { status, stdout, stderr } = ask('show-options', '-gqv', COUNT_OPTION);
  if (NO_SERVER.test(stderr ?? '')) return ok(`The count and the popup key are in ${path}. No tmux is running.`);
  if (status !== 0) return warning(`tmux cannot be asked: ${stderr?.trim() || 'no answer'}.`, 'Run `tmux info`.');
  if (stdout.trim() === '') return warning(`The running tmux has not loaded our lines in ${path}.`, load);

  const shown = ask('display-message', '-p', '#{status-left}#{status-right}').stdout ?? '';
  const faults = shown.includes(COUNT_OPTION) || shown.includes('status --short') ? [] : [NO_COUNT];
  const key = boundKey(text);
  const bindingOf = (each: string): string => ask('list-keys', '-T', 'prefix', each).stdout?.trim() ?? '';
  const binding = key && bindingOf(key);
  if (binding === '') faults.push(warning(`The running tmux has not bound ${key} to the inbox.`, load));
  else if (binding && !OUR_BINDING.every((word) => binding.includes(word))) {
    const mend = setupMend(installation, `tmux --key ${FREE_KEYS.find((each) => bindingOf(each) === '') ?? 'KEY'}`);
    faults.push(warning(`The key ${key} does not open the inbox, as it is taken: ${binding}`, mend));
  }
  return faults.length > 0 ? faults : ok('The running tmux has the count and the popup key.');
}
