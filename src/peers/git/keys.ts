import { mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { errnoOf, NeedsError, orNothing } from '../../domain/errors';
import { sha256 } from '../../domain/hash';
import { redact } from '../../domain/text/secrets';
import { shellWord } from '../../domain/text/shell-words';
import { removeIfThere, writeAtomically } from '../../system/files/atomic-write';
import { expandPath, homeOf } from '../../system/files/places';
import type { Environment } from '../../system/programs/run';
import { keysFolder } from '../../system/state/keys';
import { entryOf, withoutPassword } from '../peer';

// What this host keeps for a git remote: its key, or the word `plain` where the person opted out. Only `peer add` writes
// it. The remote has no say, so whoever can push there cannot make a host send clear text.

export const KEY_VARIABLE = 'NEEDS_GIT_KEY';
export const PLAIN = 'plain';
export const KEY_PREFIX = 'needs1_';
const KEY = new RegExp(`^${KEY_PREFIX}[0-9a-f]{64}$`);

export interface Remote {
  /** As the config names it, without any password. */
  target: string;
  url: string;
  env: Environment;
}

export function remoteAt(target: string, env: Environment): Remote {
  const named = entryOf(target).slice('git+'.length);
  return { target, env, url: /^[~.]/.test(named) ? expandPath(named, homeOf(env), env) : named };
}

/** An error whose `what` reads on from the remote's name. A password in the URL is left out. */
export function remoteFault({ url }: Remote, what: string, hint: string): NeedsError {
  // Git ends a login at its first `@`, and quotes the rest as part of the host.
  const rest = /:\/\/[^/@]*@(\S+@)/.exec(url)?.[1];
  const said = rest ? what.replaceAll(rest, '') : what;
  return new NeedsError('fault', redact(withoutPassword(`The git remote ${url} ${said}`)), redact(hint));
}

export function addCommand({ target }: Remote): string {
  return `needs peer add ${shellWord(target)}`;
}

/** The error never repeats the text, which may be nearly the key. */
export function parseKey(text: string, source: string): string {
  if (KEY.test(text.trim())) return text.trim();
  const hint = `A key is ${KEY_PREFIX} and 64 hex digits. Run \`needs peer add\` again on a machine that has it, which prints it.`;
  throw new NeedsError('usage', `${source} does not hold a key for a git remote.`, hint);
}

export function keyFile({ env, url }: Remote): string {
  return join(keysFolder(env), `git-${sha256(url).slice(0, 16)}.key`);
}

/** A key, `PLAIN` or nothing. A file that cannot be read is never taken for a missing one. */
export function readKeyFile(file: string): string | undefined {
  let text: string;
  try {
    text = readFileSync(file, 'utf8');
  } catch (error) {
    if (errnoOf(error) === 'ENOENT') return undefined;
    const hint =
      'Check its permissions. For an agent in a sandbox, `needs link` or `needs tick` syncs from outside it.';
    throw new NeedsError('fault', `The git remote's key in ${file} cannot be read (${errnoOf(error)}).`, hint);
  }
  return text.trim() === PLAIN ? PLAIN : parseKey(text, file);
}

export function saveKeyFile(file: string, key: string): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeAtomically(file, `${key}\n`, { mode: 0o600, flush: true });
}

export interface Access {
  /** The saved key, then the variable's. */
  keys: string[];
  /** The person added this remote with `--plain`. */
  isPlain: boolean;
}

export function accessTo(remote: Remote): Access {
  const saved = readKeyFile(keyFile(remote));
  const variable = remote.env[KEY_VARIABLE]?.trim();
  const keys = [...(saved && saved !== PLAIN ? [saved] : []), ...(variable ? [parseKey(variable, KEY_VARIABLE)] : [])];
  return { keys, isPlain: saved === PLAIN };
}

/** Forgets an opt-out. A key stays, as it may be the last copy, and this then gives its file. */
export function leaveRemote(remote: Remote): string | undefined {
  const file = keyFile(remote);
  const saved = orNothing(() => readKeyFile(file));
  if (saved === PLAIN) removeIfThere(file);
  return saved && saved !== PLAIN ? file : undefined;
}
