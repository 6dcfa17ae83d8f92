import { existsSync, readFileSync } from 'node:fs';
import { basename, isAbsolute } from 'node:path';
import { NeedsError, orNothing } from '../../domain/errors';
import { shellWord, wordsOf } from '../../domain/text/shell-words';
import { expandPath } from '../files/places';
import { isLauncher, launcherPath, launcherTarget } from '../launcher/launcher';
import { type Environment, findProgram, isProgram } from '../programs/run';

/** A run of `needs` as it is written in another program's settings. */
export interface Invocation {
  variables: Record<string, string>;
  /** The launcher, or a `needs` written by hand. Two words are Node and the script, which set-up replaces. */
  program: string[];
  args: string[];
  dir: string | undefined;
}

export const XDG_VARIABLES = ['XDG_DATA_HOME', 'XDG_CONFIG_HOME', 'XDG_CACHE_HOME', 'XDG_STATE_HOME'];
const ENV = '/usr/bin/env';

/** This program with this store, host and config, however little of the environment its caller passes on. */
export function ownInvocation(place: { env: Environment; cwd: string; dir?: string | undefined }): Invocation {
  const { env, cwd, dir } = place;
  const absolute = (path: string | undefined): string | undefined => (path ? expandPath(path, cwd, env) : undefined);
  const named = [
    ['NEEDS_HOST', env.NEEDS_HOST?.trim()],
    ['NEEDS_CONFIG', absolute(env.NEEDS_CONFIG)],
    ...XDG_VARIABLES.filter((name) => isAbsolute(env[name] ?? '')).map((name) => [name, env[name]]),
  ];
  return {
    variables: Object.fromEntries(named.filter(([, value]) => value)),
    program: [launcherPath(env)],
    args: [],
    dir: absolute(dir ?? env.NEEDS_DIR),
  };
}

export function argvOf({ program, dir }: Invocation, args: string[]): string[] {
  return [...program, ...args, ...(dir ? ['--dir', dir] : [])];
}

export function commandOf(invocation: Invocation, args: string[]): string {
  const settings = Object.entries(invocation.variables).map(([name, value]) => `${name}=${value}`);
  const argv = argvOf(invocation, args);
  return (settings.length > 0 ? [ENV, ...settings, ...argv] : argv).map(shellWord).join(' ');
}

/** For a crontab or a tmux config, where a second line would be a second command. */
export function oneLine(command: string): string {
  if (!/[\r\n]/.test(command)) return command;
  throw new NeedsError('usage', `A path or name holds a line break: ${command}`, 'Rename it, or use a link to it.');
}

/** What a command line says, if it runs `needs` and does nothing else. */
export function invocationIn(command: unknown): Invocation | undefined {
  return typeof command === 'string' ? invocationOf(wordsOf(command) ?? []) : undefined;
}

export function invocationOf(words: string[]): Invocation | undefined {
  const rest = words.slice(basename(words[0] ?? '') === 'env' ? 1 : 0);
  const variables: Record<string, string> = {};
  while (/^\w+=/.test(rest[0] ?? '')) {
    const [name = '', ...value] = (rest.shift() as string).split('=');
    variables[name] = value.join('=');
  }
  const program = rest.splice(0, /^node(js)?[\d.-]*$/.test(basename(rest[0] ?? '')) ? 2 : 1);
  if (!/^needs(\.js)?$/.test(basename(program.at(-1) ?? ''))) return undefined;
  const dir = rest.includes('--dir') ? rest.splice(rest.indexOf('--dir'), 2)[1] : undefined;
  return { variables, program, args: rest, dir };
}

/** The script that an installed command would run, or the first thing that it would fail to find. */
export function targetOf({ program }: Invocation, env: Environment): { script: string } | { lost: string } {
  const [first = ''] = program;
  if (isLauncher(first)) return launcherTarget(first, env);
  const paths = program.map((word) => (isAbsolute(word) ? word : findProgram(word, env.PATH)) ?? '');
  const lost = program.find((_, index) => !(index === 0 ? isProgram : existsSync)(paths[index] ?? ''));
  return lost === undefined ? { script: paths.at(-1) ?? '' } : { lost };
}

const JSON_STRING = /"(?:[^"\\\n]|\\.)*"/g;

/** Our hooks, found by their text, so that neither the file's layout nor the set-up code is needed. */
export function hooksIn(file: string): Invocation[] {
  const strings = orNothing(() => readFileSync(file, 'utf8').match(JSON_STRING)) ?? [];
  return [...new Set(strings.filter((text) => text.includes(' hook ')))]
    .flatMap((text) => orNothing(() => invocationIn(JSON.parse(text))) ?? [])
    .filter(({ args }) => args[0] === 'hook');
}
