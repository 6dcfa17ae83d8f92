import type { Environment } from '../../system/programs';
import type { Address } from './address';

export interface SshOptions {
  /** A person is at the terminal, where ssh may ask about a host key or for a password. */
  mayPrompt?: boolean | undefined;
  /** The far command needs a terminal. */
  terminal?: boolean | undefined;
  /** More of ssh's own arguments. They come first, and so win. */
  extra?: readonly string[] | undefined;
}

/** A forward or a command that the person's config has for a login would fail here, or take the command's place. */
const ALWAYS = ['ConnectTimeout=15', 'ClearAllForwardings=yes', 'RemoteCommand=none', 'PermitLocalCommand=no'];

/** The program and arguments that run the shell text `remote` at an address. Host keys are left to ssh's config. */
export function sshCommand(
  env: Environment,
  { user, host, port }: Address,
  remote: string,
  { mayPrompt = false, terminal = false, extra = [] }: SshOptions = {},
): { program: string; args: string[] } {
  const args = [
    ...extra,
    terminal ? '-t' : '-T',
    ...[...ALWAYS, ...(mayPrompt ? [] : ['BatchMode=yes'])].flatMap((option) => ['-o', option]),
    ...(port === undefined ? [] : ['-p', String(port)]),
    '--',
    user ? `${user}@${host}` : host,
    remote,
  ];
  // As with GIT_SSH_COMMAND, the variable is shell text. Our arguments reach it as they are.
  if (env.NEEDS_SSH?.trim()) return { program: '/bin/sh', args: ['-c', `${env.NEEDS_SSH} "$@"`, 'ssh', ...args] };
  return { program: 'ssh', args };
}
