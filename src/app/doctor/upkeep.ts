import { SILENT_AFTER } from '../../domain/sessions/roll-up';
import { millis } from '../../domain/time';
import { storeExists } from '../../store/store';
import { findProgram } from '../../system/agent-settings/find-program';
import { readCrontab } from '../../system/crontab';
import { homeOf } from '../../system/places';
import { tickInvocation } from '../setup/cron';
import { shellWord } from '../setup/shell-words';
import { statusInvocation, tmuxConfig } from '../setup/tmux';
import { fleetStatus } from '../status/status';
import { faultOfEntry, setupMend } from './entry';
import { broken, examine, type Finding, ok, type Patient, type Result, skipped, warning } from './finding';

/** Without these `tick` cannot wake Codex, or look at Claude Code and the panes. */
const PROGRAMS = ['codex', 'claude', 'tmux'];

function cronResult(patient: Patient): Result {
  const { env } = patient.contextOptions;
  const mend = setupMend(patient, 'cron');
  if (!findProgram('crontab', env.PATH)) {
    return skipped('There is no `crontab` program.', 'Have a scheduler run the command in `needs setup cron --print`.');
  }
  const invocation = tickInvocation(readCrontab(env));
  if (!invocation) return warning('The crontab has no line of ours for `needs tick`.', mend);
  const fault = faultOfEntry(patient, {
    target: 'cron',
    what: 'The cron line',
    invocation,
    inherited: { HOME: homeOf(env) },
  });
  const lost = PROGRAMS.filter((name) => findProgram(name, env.PATH) && !findProgram(name, invocation.variables.PATH));
  if (fault || lost.length === 0) return fault ?? ok('The crontab runs `needs tick` each minute.');
  return broken(`The cron line's PATH does not find ${lost.join(', ')}.`, mend);
}

function tickResult(patient: Patient, isScheduled: boolean): Result {
  const { context } = patient;
  if (!context || !storeExists(context.store)) return skipped('Not checked: no store could be opened.');
  const at = fleetStatus(context).hosts.find(({ host }) => host === context.store.host)?.publishedAt;
  if (at && context.now() - millis(at) <= SILENT_AFTER) return ok(`It last published at ${at}.`);
  const message = `\`needs tick\` has ${at ? `not run since ${at}` : 'never run here'}.`;
  if (!isScheduled) return warning(message, setupMend(patient, 'cron'));
  const mend = 'Give it a minute. Then see that the cron daemon runs, and run `needs tick` yourself to see any error.';
  // A line that was installed a moment ago has not had its turn yet.
  return at ? broken(message, mend) : warning(message, mend);
}

function silentHosts({ context }: Patient): Result[] {
  const silent = context ? fleetStatus(context).hosts.filter(({ silent, stopped }) => silent && !stopped) : [];
  return silent.map(({ host, publishedAt }) =>
    warning(
      `${host} has published no health${publishedAt ? ` since ${publishedAt}` : ''}, so its sessions are unknown.`,
      `Run \`needs doctor\` there. If it is off on purpose, run \`needs workspace mark ${shellWord(host)} stopped\`.`,
    ),
  );
}

function tmuxResult(patient: Patient): Result {
  const { env } = patient.contextOptions;
  if (!findProgram('tmux', env.PATH)) return skipped('tmux is not installed.');
  const file = tmuxConfig(env);
  const invocation = statusInvocation(file);
  if (!invocation) return warning(`${file.path} has no status count or popup key.`, setupMend(patient, 'tmux'));
  const fault = faultOfEntry(patient, { target: 'tmux', what: 'The status count', invocation });
  return fault ?? ok(`The status count and the popup key are in ${file.path}.`);
}

export function upkeepFindings(patient: Patient): Finding[] {
  const cron = examine('cron', () => cronResult(patient));
  const isScheduled = cron.every(({ status }) => status === 'ok');
  return [
    ...cron,
    ...examine('tick', () => tickResult(patient, isScheduled)),
    ...examine('hosts', () => silentHosts(patient)),
    ...examine('tmux', () => tmuxResult(patient)),
  ];
}
