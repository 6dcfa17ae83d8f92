import type { Session } from '../../../schemas/session';
import { agentProcessOf, callingProcess } from '../../system/programs/processes';
import type { Environment } from '../../system/programs/run';
import { currentPane, paneIdOf, socketOf } from '../../system/programs/tmux';
import type { SessionLocation } from '../client';

/** tmux is asked only if the pane has changed. Where a client gives its hook no pane id, the known pane stays. */
function paneNow(env: Environment, known: Session['pane']): Session['pane'] {
  const paneId = paneIdOf(env);
  if (!paneId) return socketOf(env) ? known : undefined;
  return known?.paneId === paneId && known.socket === socketOf(env) && known.loc !== 'unknown'
    ? known
    : { ...currentPane(env) };
}

/** For an agent that is one process in one pane: `pid`, or else the process that ran this command. */
export function locateProcess(
  env: Environment,
  knownPane: Session['pane'],
  pid = callingProcess(env)?.pid,
): SessionLocation {
  const process = pid === undefined ? undefined : agentProcessOf(pid, env);
  return { process, pane: paneNow(env, knownPane), statusFile: undefined };
}
