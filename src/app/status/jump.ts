import type { Session } from '../../../schemas/session';
import { clientNamed } from '../../clients/all';
import { NeedsError } from '../../domain/errors';
import { firstFound } from '../../domain/resolve';
import { shellWord } from '../../domain/text/shell-words';
import { sshCommand } from '../../peers/ssh/address';
import { safeName } from '../../system/files/rooted-files';
import { runAttached } from '../../system/programs/run';
import { attachArguments, listPanes, socketOf, tmux } from '../../system/programs/tmux';
import type { Context } from '../context/context';
import { findNeed } from '../needs/find';
import { viewOfPeer } from '../peers/peers';
import { readSession } from '../sessions/records';
import { addressOf } from '../sync/typed-target';
import { findSession } from './status';

/** The PATH that ssh gives often lacks the folders that a person's own tmux is in. */
const TMUX =
  'PATH="$PATH:/opt/homebrew/bin:/usr/local/bin:/home/linuxbrew/.linuxbrew/bin:$HOME/.local/bin:$HOME/.nix-profile/bin" exec tmux "$@"';
/** The record comes from another machine, and the far shell may not be one that quotes as `sh` does. */
const PLAIN_SOCKET = /^\/[\p{L}\p{N}_/.@+ -]+$/u;

type Target = Pick<Session, 'host' | 'cwd' | 'pane'>;
type Pane = NonNullable<Target['pane']>;

/** Attaches to a pane on an ssh peer. It gives false where the host is none. */
function goOverSsh(context: Context, host: string, pane: Pane): boolean {
  const { config, env } = context;
  const [address] = config.peers
    .filter((target) => viewOfPeer(context, target).hosts.includes(safeName(host)))
    .flatMap((target) => addressOf(target) ?? []);
  if (!address || (pane.socket && !PLAIN_SOCKET.test(pane.socket))) return false;
  const remote = ['/bin/sh', '-c', TMUX, 'sh', ...attachArguments(pane)].map(shellWord).join(' ');
  const { program, args } = sshCommand(env, address, remote, { mayPrompt: true, terminal: true });
  const status = runAttached(program, args, env);
  if (status === 0) return true;
  const hint = `The pane is ${pane.loc} on ${host}, unless the agent has ended. \`jump.remote\` in the config sets another way there.`;
  throw new NeedsError('fault', `ssh to ${address.host} ended with status ${status}.`, hint);
}

export interface Jumped {
  /** False where we could only say where to go. */
  jumped: boolean;
  host: string;
  loc: string | null;
  paneId: string | null;
  cwd: string;
  message: string;
}

function askerOf(context: Context, text: string): Target {
  const { host, cwd, sessionId, ...pane } = findNeed(context, text).need.pane;
  const session = readSession(context, sessionId, host);
  // The session's record is newer than the need's.
  if (session && (session.pane || clientNamed(session.agent)?.hasUnreliablePane)) return session;
  return { host, cwd, pane: pane.loc === 'no-tmux' ? undefined : pane };
}

function goRemote(context: Context, host: string, pane: Pane, hasTerminal: boolean): boolean {
  const { config, env } = context;
  if (config.jump.remote === '') return hasTerminal && goOverSsh(context, host, pane);
  // Only a name that is harmless in a shell is filled in: records come from other machines.
  if (!/^\w[\w.-]*$/.test(host)) return false;
  const { paneId, loc, socket } = pane;
  const command = config.jump.remote.replaceAll('{host}', host).replaceAll('{pane}', paneId);
  const told = { NEEDS_JUMP_HOST: host, NEEDS_JUMP_PANE: paneId, NEEDS_JUMP_LOC: loc, NEEDS_JUMP_SOCKET: socket };
  const status = runAttached('/bin/sh', ['-c', command], { ...env, ...told });
  if (status === 0) return true;
  const hint = `The pane is ${loc} on ${host}.`;
  throw new NeedsError('fault', `The jump.remote command ended with status ${status}.`, hint);
}

function goHere({ env }: Context, pane: Pane, hasTerminal: boolean): boolean {
  const { paneId, socket } = pane;
  const panes = listPanes(socket, env);
  if (!panes) return false;
  if (!panes.has(paneId))
    throw new NeedsError('not-found', `The pane ${paneId} (${pane.loc}) is gone.`, 'The agent may have ended.');
  if (env.TMUX || !hasTerminal) {
    const isOurServer = !env.TMUX || !socket || socket === socketOf(env);
    return isOurServer && tmux(socket, ['switch-client', '-t', paneId], env).status === 0;
  }
  return runAttached('tmux', attachArguments(pane), env) === 0;
}

/** Takes the person to the pane of a need or a session. It never types there: an Enter would approve an open dialog. */
export function jumpTo(context: Context, text: string, hasTerminal: boolean): Jumped {
  const { host, cwd, pane } = firstFound([() => askerOf(context, text), () => findSession(context, text).record]);
  const go = (to: Pane): boolean =>
    host === context.store.host ? goHere(context, to, hasTerminal) : goRemote(context, host, to, hasTerminal);
  // The pane's id goes into commands, and its record may come from another machine.
  const jumped = pane !== undefined && /^%\d+$/.test(pane.paneId) && go(pane);
  const place = pane ? `tmux pane ${pane.paneId} (${pane.loc}) on ${host}` : `${host}; its pane is not known`;
  const message = jumped ? `Went to ${place}.` : `Go to ${place}. It works in ${cwd}.`;
  return { jumped, host, loc: pane?.loc ?? null, paneId: pane?.paneId ?? null, cwd, message };
}
