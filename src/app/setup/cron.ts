import { delimiter, dirname } from 'node:path';
import { CLIENTS } from '../../clients/all';
import { readCrontab, writeCrontab } from '../../system/crontab';
import { findProgram, pathFolders } from '../../system/find-program';
import { writeLauncher } from '../../system/launcher/install';
import { expandPath } from '../../system/places';
import { commandOf, type Invocation, invocationIn, oneLine, ownInvocation } from '../../system/settings/invocation';
import { actionOf, backupOf, setupStateFile } from '../../system/settings/user-file';
import { writeAllOrNone } from '../../system/write-work-files';
import type { ContextOptions } from '../context/context';
import { openContext } from '../startup/open-context';
import type { Outcome, Target } from './outcome';

const SCHEDULE = '* * * * *';
/** cron would mail any output each minute. `needs doctor` tells of failures instead. */
const ENDING = ' >/dev/null 2>&1 # added by needs setup';
/** What `tick` may run. `node` is for the clients, which npm installs as scripts. */
const TICK_PROGRAMS = [...CLIENTS.map(({ name }) => name), 'tmux', 'node', 'git', 'ps', 'notify-send', 'osascript'];
const SYSTEM_FOLDERS = ['/usr/local/bin', '/usr/bin', '/bin'];

/** Only the useful part of the PATH: cron refuses a command of 1,000 characters. */
function searchPathFor(path: string | undefined): string {
  const found = TICK_PROGRAMS.flatMap((name) => findProgram(name, path) ?? []).map((program) => dirname(program));
  const isUseful = (folder: string): boolean => [...found, ...SYSTEM_FOLDERS].includes(folder.replace(/\/+$/, ''));
  return [...new Set(pathFolders(path).filter(isUseful))].join(delimiter) || SYSTEM_FOLDERS.join(delimiter);
}

/**
 * Most crons end a command at a bare `%`, and BusyBox's leaves an escaped one to the shell, so it goes outside the
 * quotes. Some halve two backslashes, so an empty quote keeps those apart.
 */
function forCron(command: string): string {
  return command.replace(/\\(?=\\)/g, "\\''").replaceAll('%', "'\\%'");
}

function tickLine(contextOptions: ContextOptions): string {
  const { env, cwd } = contextOptions;
  const own = ownInvocation(contextOptions);
  const variables: Record<string, string> = { PATH: searchPathFor(env.PATH), ...own.variables };
  for (const name of CLIENTS.flatMap(({ homeVariable }) => homeVariable ?? [])) {
    if (env[name]) variables[name] = expandPath(env[name], cwd, env);
  }
  return `${SCHEDULE} ${forCron(oneLine(commandOf({ ...own, variables }, ['tick'])))}${ENDING}\n`;
}

function linesOf(crontab: string | undefined): string[] {
  return crontab ? crontab.replace(/\n?$/, '\n').split(/(?<=\n)/) : [];
}

/** A line that the user has commented out is theirs. */
function isOurs(line: string): boolean {
  return line.trimEnd().endsWith(ENDING) && !line.trimStart().startsWith('#');
}

export function tickInvocation(crontab: string | undefined): Invocation | undefined {
  const line = linesOf(crontab).find(isOurs)?.trim().slice(0, -ENDING.length);
  return invocationIn(line?.replace(/^(\S+\s+){5}/, ''));
}

function setLine({ env }: ContextOptions, line: string | undefined, dryRun: boolean): Outcome['changes'] {
  const before = readCrontab(env);
  const lines = linesOf(before);
  const at = lines.some(isOurs) ? lines.findIndex(isOurs) : lines.length;
  const others = lines.filter((each) => !isOurs(each));
  const after = others.toSpliced(at, 0, line ?? '').join('');
  const action = after === lines.join('') ? 'unchanged' : actionOf(before, after);
  if (action === 'unchanged' || dryRun) return [{ file: 'crontab', action, backup: null }];
  const backup = before ? backupOf(setupStateFile(env, 'crontab'), Buffer.from(before)) : undefined;
  if (backup) writeAllOrNone([backup]);
  writeCrontab(after, env);
  return [{ file: 'crontab', action, backup: backup?.path ?? null }];
}

function install(contextOptions: ContextOptions): Outcome {
  const { provider, keyEnv } = openContext(contextOptions).config.turnCheck;
  const needsKey = keyEnv && (provider === 'chat' || provider === 'evaluate');
  const note = `cron does not get ${keyEnv}, and no key is written for you. To let \`tick\` sort waits, set it with \`crontab -e\`.`;
  const line = tickLine(contextOptions);
  writeLauncher(contextOptions.env);
  return { changes: setLine(contextOptions, line, false), notes: needsKey ? [note] : [] };
}

export function cronTarget(contextOptions: ContextOptions): Target {
  return {
    fragments: () => [{ file: 'crontab', text: tickLine(contextOptions) }],
    install: () => install(contextOptions),
    remove: (dryRun) => ({ changes: setLine(contextOptions, undefined, dryRun), notes: [] }),
  };
}
