import { closeSync, mkdirSync, openSync, unlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { uniqueWord } from './atomic-write';
import { childProcess } from './child-process';
import { ourFolder } from './places';
import type { Environment } from './programs';

/** The absolute path of the script that Node runs as `needs`. Every bundle lies in dist/, beside bin/. */
export function scriptPath(): string {
  return join(__dirname, '..', 'bin', 'needs.js');
}

/** Linux takes no variable over 128 KiB. */
const MOST_VARIABLE_BYTES = 100_000;

/** A file with no name, open for reading. */
function unnamedFile(text: string, env: Environment): number {
  const path = join(ourFolder(env, 'STATE'), `input-${uniqueWord()}`);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(path, text, { mode: 0o600, flag: 'wx' });
  const file = openSync(path, 'r');
  unlinkSync(path);
  return file;
}

/** Starts `needs` with `input` on its stdin, and lets it outlive this process. */
export function startDetached(args: string[], input: string, env: Environment): void {
  // A shell feeds it, so that nothing here waits on a pipe. The input stays out of the arguments, which `ps` shows.
  const file = Buffer.byteLength(input) > MOST_VARIABLE_BYTES ? unnamedFile(input, env) : undefined;
  const script = `input=$NEEDS_INPUT; unset NEEDS_INPUT; ${file === undefined ? 'printf %s "$input" | exec "$@"' : '"$@"; exit'}`;
  childProcess()
    .spawn('/bin/sh', ['-c', script, 'needs', process.execPath, scriptPath(), ...args], {
      env: { ...env, NEEDS_INPUT: file === undefined ? input : '' },
      detached: true,
      stdio: [file ?? 'ignore', 'ignore', 'ignore'],
    })
    .on('error', () => {})
    .unref();
  if (file !== undefined) closeSync(file);
}
