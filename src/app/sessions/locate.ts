import { basename } from 'node:path';
import type { Session } from '../../../schemas/session';
import { statusFileOf } from '../../system/claude-status';
import { agentProcessOf, callingProcess } from '../../system/processes';
import type { Environment } from '../../system/programs';
import { currentPane, paneIdOf, socketOf } from '../../system/tmux';

export type SessionLocation = Pick<Session, 'process' | 'pane' | 'statusFile'>;

/** Asks tmux only where the pane is news. Some versions of Claude Code give hooks no pane; the known one then stands. */
function paneNow(env: Environment, known: Session['pane']): Session['pane'] {
  const paneId = paneIdOf(env);
  if (!paneId) return socketOf(env) ? known : undefined;
  return known?.paneId === paneId && known.socket === socketOf(env) && known.loc !== 'unknown'
    ? known
    : { ...currentPane(env) };
}

/** Under its shared daemon, Codex hands every hook the first session's pane. Only a Codex of its own is believed. */
function codexWhereabouts(env: Environment, known: Session['pane']): SessionLocation {
  const parent = callingProcess(env);
  if (!parent || !basename(parent.words[0] ?? '').startsWith('codex')) return { process: undefined, pane: undefined };
  const process = agentProcessOf(parent.pid, env);
  return parent.words.includes('app-server')
    ? { process: { ...process, isShared: true }, pane: undefined }
    : { process, pane: paneNow(env, known) };
}

/** The process and pane of the agent that ran this command. */
export function locateSession(
  agent: string,
  env: Environment,
  known: Session['pane'],
  givenPid?: number,
): SessionLocation {
  if (agent === 'codex' && givenPid === undefined) return codexWhereabouts(env, known);
  const named = agent === 'claude' && /^[1-9]\d{0,8}$/.test(env.CLAUDE_PID ?? '') ? Number(env.CLAUDE_PID) : undefined;
  const pid = givenPid ?? named ?? callingProcess(env)?.pid;
  return {
    process: pid === undefined ? undefined : agentProcessOf(pid, env),
    pane: paneNow(env, known),
    statusFile: agent === 'claude' && pid !== undefined ? statusFileOf(pid, env) : undefined,
  };
}
