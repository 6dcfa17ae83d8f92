import type { Session } from '../../../schemas/session';
import { NeedsError } from '../../domain/errors';
import { shellWord } from '../../domain/text/shell-words';
import { sshCommand } from '../../peers/ssh/command';
import { safeName } from '../../store/files/safe-name';
import { runAttached } from '../../system/programs';
import { attachArguments } from '../../system/tmux';
import type { Context } from '../context/context';
import { viewOfPeer } from '../peers/list';
import { addressOf } from '../sync/typed-target';

/** The PATH that ssh gives often lacks the folders that a person's own tmux is in. */
const TMUX =
  'PATH="$PATH:/opt/homebrew/bin:/usr/local/bin:/home/linuxbrew/.linuxbrew/bin:$HOME/.local/bin:$HOME/.nix-profile/bin" exec tmux "$@"';
/** The record comes from another machine, and the far shell may not be one that quotes as `sh` does. */
const PLAIN_SOCKET = /^\/[\p{L}\p{N}_/.@+ -]+$/u;

/** Attaches to a pane on an ssh peer. It gives false where the host is none, or the pane is not known. */
export function goOverSsh(context: Context, { host, pane }: Pick<Session, 'host' | 'pane'>): boolean {
  const { config, env } = context;
  const [address] = config.peers
    .filter((target) => viewOfPeer(context, target).hosts.includes(safeName(host)))
    .flatMap((target) => addressOf(target) ?? []);
  if (!address || !pane || !/^%\d+$/.test(pane.paneId) || (pane.socket && !PLAIN_SOCKET.test(pane.socket)))
    return false;
  const remote = ['/bin/sh', '-c', TMUX, 'sh', ...attachArguments(pane)].map(shellWord).join(' ');
  const { program, args } = sshCommand(env, address, remote, { mayPrompt: true, terminal: true });
  const status = runAttached(program, args, env);
  if (status === 0) return true;
  const hint = `The pane is ${pane.loc} on ${host}, unless the agent has ended. \`jump.remote\` in the config sets another way there.`;
  throw new NeedsError('fault', `ssh to ${address.host} ended with status ${status}.`, hint);
}
