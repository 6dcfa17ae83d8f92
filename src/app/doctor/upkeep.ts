import { CLIENTS } from '../../clients/all';
import { broken, type CheckResult, ok, skipped, warning } from '../../domain/check-result';
import { SILENT_AFTER } from '../../domain/sessions/rows';
import { shellWord } from '../../domain/text/shell-words';
import { millis } from '../../domain/time';
import { storeExists } from '../../store/store';
import { readCrontab } from '../../system/crontab';
import { findProgram } from '../../system/find-program';
import { homeOf } from '../../system/places';
import { tickInvocation } from '../setup/cron';
import { fleetStatus } from '../status/status';
import { checkCommand, setupMend } from './entry';
import { type Finding, type Installation, runCheck } from './finding';
import { tmuxResults } from './tmux';

/** Without these, `tick` cannot wake a session, or see its status and its pane. */
const PROGRAMS = [...CLIENTS.map(({ name }) => name), 'tmux'];

function cronResult(installation: Installation): CheckResult {
  const { env } = installation.contextOptions;
  const mend = setupMend(installation, 'cron');
  if (!findProgram('crontab', env.PATH)) {
    return skipped('There is no `crontab` program.', 'Have a scheduler run the command in `needs setup cron --print`.');
  }
  const invocation = tickInvocation(readCrontab(env));
  if (!invocation) return warning('The crontab has no line of ours for `needs tick`.', mend);
  const fault = checkCommand(installation, {
    target: 'cron',
    what: 'The cron line',
    invocation,
    inherited: { HOME: homeOf(env) },
  });
  const lost = PROGRAMS.filter((name) => findProgram(name, env.PATH) && !findProgram(name, invocation.variables.PATH));
  if (fault || lost.length === 0) return fault ?? ok('The crontab runs `needs tick` each minute.');
  return broken(`The cron line's PATH does not find ${lost.join(', ')}.`, mend);
}

function tickResult(installation: Installation, isScheduled: boolean): CheckResult {
  const { context } = installation;
  if (!context || !storeExists(context.store)) return skipped('Not checked: no store could be opened.');
  const at = fleetStatus(context).hosts.find(({ host }) => host === context.store.host)?.publishedAt;
  if (at && context.now() - millis(at) <= SILENT_AFTER) return ok(`It last published at ${at}.`);
  const message = `\`needs tick\` has ${at ? `not run since ${at}` : 'never run here'}.`;
  if (!isScheduled) return warning(message, setupMend(installation, 'cron'));
  const mend = 'Give it a minute. Then see that the cron daemon runs, and run `needs tick` yourself to see any error.';
  // A line that was installed a moment ago has not had its turn yet.
  return at ? broken(message, mend) : warning(message, mend);
}

function silentHosts({ context }: Installation): CheckResult[] {
  const silent = context ? fleetStatus(context).hosts.filter(({ silent, stopped }) => silent && !stopped) : [];
  return silent.map(({ host, publishedAt }) =>
    warning(
      `${host} has published no health${publishedAt ? ` since ${publishedAt}` : ''}, so its sessions are unknown.`,
      `Run \`needs doctor\` there. If it is off on purpose, run \`needs workspace mark ${shellWord(host)} stopped\`.`,
    ),
  );
}

export function upkeepFindings(installation: Installation): Finding[] {
  const cron = runCheck('cron', () => cronResult(installation));
  const isScheduled = cron.every(({ status }) => status === 'ok');
  return [
    ...cron,
    ...runCheck('tick', () => tickResult(installation, isScheduled)),
    ...runCheck('hosts', () => silentHosts(installation)),
    ...runCheck('tmux', () => tmuxResults(installation)),
  ];
}
