import { CLIENTS } from '../../clients/all';
import { broken, type CheckResult, ok, skipped, warning } from '../../domain/errors';
import { SILENT_AFTER } from '../../domain/sessions/rows';
import { shellWord } from '../../domain/text/shell-words';
import { millis } from '../../domain/time';
import { storeExists } from '../../store/store';
import { homeOf } from '../../system/files/places';
import { realPathOf } from '../../system/files/work-files';
import { findProgram } from '../../system/programs/run';
import { CRON_INSTEAD } from '../../system/services/managers';
import type { Invocation } from '../../system/settings/invocation';
import { tickInvocation } from '../setup/cron';
import { LINK_UNIT, serviceManager, TICK_UNIT, unitInvocation } from '../setup/service';
import { fleetStatus } from '../status/status';
import { checkCommand, type Finding, type Installation, NO_STORE, runCheck, setupMend } from './finding';
import { tmuxResults } from './tmux';

/** Without these, `tick` cannot wake a session, or see its status and its pane. */
const PROGRAMS = [...CLIENTS.map(({ name }) => name), 'tmux'];

/** Under the home folder. macOS keeps cron out of these, without asking. */
const GUARDED = ['Documents', 'Desktop', 'Downloads', 'Dropbox', 'Library/Mobile Documents', 'Library/CloudStorage'];

function commandFault(
  installation: Installation,
  target: string,
  what: string,
  invocation: Invocation,
): CheckResult | undefined {
  const { env } = installation;
  const fault = checkCommand(installation, { target, what, invocation, inherited: { HOME: homeOf(env) } });
  const lost = PROGRAMS.filter((name) => findProgram(name, env.PATH) && !findProgram(name, invocation.variables.PATH));
  if (fault || lost.length === 0) return fault;
  return broken(`${what}'s PATH does not find ${lost.join(', ')}.`, setupMend(installation, target));
}

function guardedStore(installation: Installation): CheckResult | undefined {
  const { context, env } = installation;
  if (process.platform !== 'darwin' || !context) return undefined;
  const root = `${realPathOf(context.store.root)}/`;
  const folder = GUARDED.find((name) => root.startsWith(`${realPathOf(homeOf(env))}/${name}/`));
  return folder
    ? warning(`macOS may not let cron read the store in ${folder}.`, setupMend(installation, 'service'))
    : undefined;
}

function cronResult(installation: Installation, hasService: boolean): CheckResult {
  const { env } = installation;
  const hasCron = findProgram('crontab', env.PATH) !== undefined;
  const invocation = hasCron ? tickInvocation(env) : undefined;
  if (invocation) {
    const fault = commandFault(installation, 'cron', 'The cron line', invocation) ?? guardedStore(installation);
    return fault ?? ok('The crontab runs `needs tick` each minute.');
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
  const fault = commandFault(installation, 'service', 'The service', invocation);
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

function otherHostResults({ context }: Installation): CheckResult[] {
  if (!context) return [];
  const { hosts, blindSpots } = fleetStatus(context);
  const silentHosts = hosts.filter(({ silent, stopped }) => silent && !stopped);
  const otherVersions = blindSpots.filter(({ cause }) => cause === 'host-version');
  return [
    ...silentHosts.map(({ host, publishedAt }) =>
      warning(
        `${host} has published no health${publishedAt ? ` since ${publishedAt}` : ''}, so its sessions are unknown.`,
        `Run \`needs doctor\` there. If it is off on purpose, run \`needs workspace mark ${shellWord(host)} stopped\`.`,
      ),
    ),
    ...otherVersions.map(({ message }) => warning(message, 'Install the same version on both, and run `needs setup`.')),
  ];
}

export function upkeepFindings(installation: Installation): Finding[] {
  const service = runCheck('service', () => serviceResults(installation));
  const schedulers = [...runCheck('cron', () => cronResult(installation, service.length > 0)), ...service];
  const isScheduled = schedulers.some(({ status }) => status === 'ok');
  return [
    ...schedulers,
    ...runCheck('link', () => linkResults(installation)),
    ...runCheck('tick', () => tickResult(installation, isScheduled)),
    ...runCheck('hosts', () => otherHostResults(installation)),
    ...runCheck('tmux', () => tmuxResults(installation)),
  ];
}
