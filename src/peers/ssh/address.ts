import { NeedsError, orNothing } from '../../domain/errors';
import type { Environment } from '../../system/programs/run';
import { withoutPassword } from '../peer';
import { unattended } from './unattended';

/** A store on an ssh host. */
export interface Address {
  user?: string | undefined;
  /** A name, an alias from the person's ssh config, or an IP address without brackets. */
  host: string;
  port?: number | undefined;
  /** Absolute, or `~/…` for one in the far home. Without it, the far host's own store. */
  path?: string | undefined;
  /** Shell text that runs `needs` there. */
  command?: string | undefined;
}

const FORM = /^ssh:\/\/(?:([^/?]*)@)?(\[[^\]]*\]|[^:/?]*)(?::(\d{1,5}))?(\/[^?]*)?(?:\?command=(.+))?$/s;
// ssh puts both into the shell text of a `ProxyCommand`, so they may contain nothing that a shell or ssh would act on.
const USER = /^\w[\w.@+-]*$/;
const HOST = /^(?:\w[\w.+-]*|[\da-f]*:[\da-f:.]+(?:%[\w.-]+)?)$/i;

function refuse(target: string, why: string): never {
  const hint = 'Write it as ssh://[user@]host[:port][/path]. A path in the far home starts with /~/.';
  throw new NeedsError('usage', `${JSON.stringify(withoutPassword(target))} is no ssh address: ${why}.`, hint);
}

export function parseAddress(target: string): Address {
  const [, user, bracketed = '', digits, ...rest] = FORM.exec(target) ?? refuse(target, 'it has another form');
  const host = bracketed.replace(/^\[(.*)\]$/, '$1');
  const port = digits === undefined ? undefined : Number(digits);
  const [path, command] = rest.map(
    (part) => part && (orNothing(() => decodeURIComponent(part)) ?? refuse(target, 'a % must be written as %25')),
  );
  if (!HOST.test(host)) refuse(target, 'its host is no name or IP address');
  if (user !== undefined && !USER.test(user)) refuse(target, 'its user is no plain name');
  if (port === 0 || (port ?? 0) > 65535) refuse(target, 'its port is not between 1 and 65535');
  if (/\p{Cc}/u.test(`${path}${command}`)) refuse(target, 'it holds a control character');
  return { user, host, port, path: path === '/' ? undefined : path?.replace(/^\/(?=~(?:\/|$))/, ''), command };
}

const escaped = (text: string): string => text.replace(/[%?#\s\p{Cc}]/gu, encodeURIComponent);

/** A relative path is one in the far home, as for `scp`. */
export function formatAddress({ user, host, port, path, command }: Address): string {
  const rooted = !path || path.startsWith('/') ? path : /^~(?:\/|$)/.test(path) ? `/${path}` : `/~/${path}`;
  return [
    'ssh://',
    user ? `${user}@` : '',
    host.includes(':') ? `[${host}]` : host,
    port === undefined ? '' : `:${port}`,
    escaped(rooted ?? ''),
    command ? `?command=${escaped(command)}` : '',
  ].join('');
}

interface SshOptions {
  /** A person is at the terminal, where ssh may ask about a host key or for a password. */
  mayPrompt?: boolean | undefined;
  /** Where nobody is asked: use the person's ControlMaster, if there is one. */
  viaMaster?: boolean | undefined;
  /** The far command needs a terminal. */
  terminal?: boolean | undefined;
  /** More of ssh's own arguments. They come first, and so win. */
  extra?: readonly string[] | undefined;
}

/** A forward or a command that the person's config has for a login would fail here, or take the command's place. */
const ALWAYS = ['ConnectTimeout=15', 'ClearAllForwardings=yes', 'RemoteCommand=none', 'PermitLocalCommand=no'];

/** How to run the shell text `remote` at an address. Host keys are left to ssh's config. */
export function sshCommand(
  given: Environment,
  { user, host, port }: Address,
  remote: string,
  { mayPrompt = false, viaMaster = false, terminal = false, extra = [] }: SshOptions = {},
): { program: string; args: string[]; env: Environment } {
  const { options, env } = mayPrompt ? { options: [], env: given } : unattended(given, viaMaster);
  const args = [
    ...extra,
    terminal ? '-t' : '-T',
    ...ALWAYS.flatMap((option) => ['-o', option]),
    ...options,
    ...(port === undefined ? [] : ['-p', String(port)]),
    '--',
    user ? `${user}@${host}` : host,
    remote,
  ];
  // As with GIT_SSH_COMMAND, the variable is shell text. Our arguments reach it as they are.
  if (env.NEEDS_SSH?.trim()) return { program: '/bin/sh', args: ['-c', `${env.NEEDS_SSH} "$@"`, 'ssh', ...args], env };
  return { program: 'ssh', args, env };
}

/** The status with which ssh reports a failure of its own. */
export const SSH_FAILED = 255;

/** `peer add` takes the name of a missing folder for a host's, so the hint for an unknown host mentions folders. */
export function orFolder(cause: string): string {
  return cause.includes('Could not resolve') ? ' If you meant a folder, make it first.' : '';
}
