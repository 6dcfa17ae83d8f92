import { basename } from 'node:path';
import { shellWord, wordsOf } from '../../domain/text/shell-words';
import type { Environment } from '../../system/programs/run';
import { unattended } from '../ssh/unattended';
import { KEY_VARIABLE } from './keys';

// Our git reads none of the person's config files. It is handed only the settings and variables that reach the remote.

const KEPT_SETTING = /^(?:(?:credential|http|url|ssh)\.|core\.(?:sshcommand|gitproxy)$|safe\.directory$)/;
/** A credential helper may read a variable of the person's own, such as GIT_TOKEN. */
const KEPT_VARIABLE = /^(?!GIT_)|^GIT_(?:SSH|SSL_|PROXY_|HTTP_|EXEC_PATH|USER|PASS|CRED)|TOKEN|SECRET/;
/** Where git's own default would leave a process, a file or a question behind. */
const OURS: Setting[] = [
  ['core.hooksPath', '/dev/null'],
  ['core.commitGraph', 'false'],
  ['gc.writeCommitGraph', 'false'],
  ['gc.autoDetach', 'false'],
  ['maintenance.auto', 'false'],
  ['credential.interactive', 'false'],
];
const NO_PROMPT = { GIT_TERMINAL_PROMPT: '0', GIT_ASKPASS: '', GCM_INTERACTIVE: 'never' };
const NO_CONFIG = { GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1', GIT_ATTR_NOSYSTEM: '1' };

export type Setting = [key: string, value: string];

/** Reads `git config --list -z`. A key with no value means true. */
export function keptSettings(listed: string): Setting[] {
  const all = Array.from(listed.matchAll(/([^\n\0]+)(?:\n([^\0]*))?\0/g), ([, key = '', value = 'true']) => [
    key,
    value,
  ]);
  return all.filter((setting): setting is Setting => KEPT_SETTING.test(setting[0] ?? ''));
}

function filtered(env: Environment, alsoKept = /^$/): Environment {
  const isKept = (name: string): boolean => (KEPT_VARIABLE.test(name) || alsoKept.test(name)) && name !== KEY_VARIABLE;
  return { ...Object.fromEntries(Object.entries(env).filter(([name]) => isKept(name))), LC_ALL: 'C' };
}

/** For the one git that lists the person's config. */
export function personsEnvironment(env: Environment): Environment {
  return filtered(env, /^GIT_CONFIG_/);
}

/** A commit names no person, host or time zone. */
function identity(): Environment {
  const fields = Object.entries({ NAME: 'needs', EMAIL: 'needs@localhost', DATE: new Date().toISOString() });
  return Object.fromEntries(
    ['AUTHOR', 'COMMITTER'].flatMap((role) => fields.map(([field, value]) => [`GIT_${role}_${field}`, value])),
  );
}

/** The ssh command that git would pick. Like git, it gives OpenSSH's options only to a program that is called `ssh`. */
function sshFor(env: Environment, kept: Setting[], viaMaster: boolean): Environment {
  const { options, env: quiet } = unattended(env, viaMaster);
  const configured = kept.findLast(([key]) => key === 'core.sshcommand')?.[1];
  const command = env.GIT_SSH_COMMAND || configured || shellWord(env.GIT_SSH || 'ssh');
  const [program = ''] = wordsOf(command) ?? command.trim().split(' ');
  return basename(program) === 'ssh' ? { ...quiet, GIT_SSH_COMMAND: [command, ...options].join(' ') } : quiet;
}

/** The settings travel in variables, as some are secrets and `ps` shows arguments. */
export function ourEnvironment(env: Environment, kept: Setting[] = [], viaMaster = false): Environment {
  const settings = [...kept, ...OURS];
  const numbered = settings.flatMap(([key, value], at) => [
    [`GIT_CONFIG_KEY_${at}`, key],
    [`GIT_CONFIG_VALUE_${at}`, value],
  ]);
  const config = { ...NO_CONFIG, ...Object.fromEntries(numbered), GIT_CONFIG_COUNT: String(settings.length) };
  return { ...sshFor(filtered(env), kept, viaMaster), ...NO_PROMPT, ...identity(), ...config };
}
