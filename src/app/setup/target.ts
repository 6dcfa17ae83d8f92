import { delimiter, dirname } from 'node:path';
import { CLIENTS } from '../../clients/all';
import { expandPath } from '../../system/files/places';
import { findProgram, pathFolders } from '../../system/programs/run';
import { type Invocation, ownInvocation } from '../../system/settings/invocation';
import type { FileChange } from '../../system/settings/user-file';
import type { ContextOptions } from '../context/context';
import { openContext } from '../startup/open-context';

export interface SetupOptions {
  print?: boolean | undefined;
  remove?: boolean | undefined;
  /** tmux only: the key that opens the inbox. */
  key?: string | undefined;
}

/** Our entries for one file, without the user's. */
export interface Fragment {
  file: string;
  text: string;
}

export interface Outcome {
  changes: FileChange[];
  /** What remains for the person to do or know. */
  notes: string[];
}

/** One thing that `needs setup` can be installed into. */
export interface Target {
  fragments(): Fragment[];
  install(): Outcome;
  remove(dryRun: boolean): Outcome;
}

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
export function unattendedInvocation(options: ContextOptions): Invocation {
  const { env, cwd } = options;
  const own = ownInvocation(options);
  const variables: Record<string, string> = { PATH: searchPathFor(env.PATH), ...own.variables };
  for (const name of CLIENTS.flatMap(({ homeVariable }) => homeVariable ?? [])) {
    if (env[name]) variables[name] = expandPath(env[name], cwd, env);
  }
  for (const name of ['NEEDS_SSH', 'GIT_SSH_COMMAND']) if (env[name]) variables[name] = env[name];
  return { ...own, variables };
}

/** Says that `scheduler` lacks the provider's key, where one is needed, and `how` to give it. */
export function keyNotes(options: ContextOptions, scheduler: string, how: string): string[] {
  const { provider, keyEnv } = openContext(options).config.turnCheck;
  if (!keyEnv || (provider !== 'chat' && provider !== 'evaluate')) return [];
  return [
    `${scheduler} does not get ${keyEnv}, and no key is written for you. To let \`tick\` sort waits, set it with \`${how}\`.`,
  ];
}
