import { delimiter, dirname } from 'node:path';
import { CLIENTS } from '../../clients/all';
import { findProgram, pathFolders } from '../../system/find-program';
import { expandPath } from '../../system/places';
import { type Invocation, ownInvocation } from '../../system/settings/invocation';
import type { ContextOptions } from '../context/context';
import { openContext } from '../startup/open-context';

/** What `tick` may run. `node` is for the clients, which npm installs as scripts. */
const TICK_PROGRAMS = [
  ...CLIENTS.map(({ name }) => name),
  'tmux',
  'node',
  'git',
  'ssh',
  'ps',
  'notify-send',
  'osascript',
];
const SYSTEM_FOLDERS = ['/usr/local/bin', '/usr/bin', '/bin'];

/** Only the useful part of the PATH: cron refuses a command of 1,000 characters. */
function searchPathFor(path: string | undefined): string {
  const found = TICK_PROGRAMS.flatMap((name) => findProgram(name, path) ?? []).map((program) => dirname(program));
  const isUseful = (folder: string): boolean => [...found, ...SYSTEM_FOLDERS].includes(folder.replace(/\/+$/, ''));
  return [...new Set(pathFolders(path).filter(isUseful))].join(delimiter) || SYSTEM_FOLDERS.join(delimiter);
}

/** How a scheduler runs `needs`: it passes on next to none of the person's environment. */
export function unattendedInvocation(contextOptions: ContextOptions): Invocation {
  const { env, cwd } = contextOptions;
  const own = ownInvocation(contextOptions);
  const variables: Record<string, string> = { PATH: searchPathFor(env.PATH), ...own.variables };
  for (const name of CLIENTS.flatMap(({ homeVariable }) => homeVariable ?? [])) {
    if (env[name]) variables[name] = expandPath(env[name], cwd, env);
  }
  for (const name of ['NEEDS_SSH', 'GIT_SSH_COMMAND']) if (env[name]) variables[name] = env[name];
  return { ...own, variables };
}

/** Says that `scheduler` lacks the provider's key, where one is needed, and `how` to give it. */
export function keyNotes(contextOptions: ContextOptions, scheduler: string, how: string): string[] {
  const { provider, keyEnv } = openContext(contextOptions).config.turnCheck;
  if (!keyEnv || (provider !== 'chat' && provider !== 'evaluate')) return [];
  return [
    `${scheduler} does not get ${keyEnv}, and no key is written for you. To let \`tick\` sort waits, set it with \`${how}\`.`,
  ];
}
