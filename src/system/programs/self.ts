import type { ChildProcess, StdioOptions } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { uniqueWord } from '../files/atomic-write';
import { StateFolder } from '../state/folder';
import { childProcess, type Environment, startProgram } from './run';

/** The absolute path of the script that Node runs as `needs`. Every bundle lies in dist/, beside bin/. */
export function scriptPath(): string {
  return join(__dirname, '..', 'bin', 'needs.js');
}

/** Linux takes no variable over 128 KiB. */
const MOST_VARIABLE_BYTES = 100_000;

/** A file with no name, open for reading. */
function unnamedFile(text: string, env: Environment): number {
  const [state, name] = [new StateFolder(env), `input-${uniqueWord()}`];
  state.writeText(name, text);
  const file = openSync(state.fileOf(name), 'r');
  state.remove(name);
  return file;
}

/** Starts `needs` with `input` on its stdin, and lets it outlive this process. */
export function startDetached(args: string[], input: string, env: Environment): void {
  // A shell feeds it, so that nothing here waits on a pipe. The input stays out of the arguments, which `ps` shows.
  const file = Buffer.byteLength(input) > MOST_VARIABLE_BYTES ? unnamedFile(input, env) : undefined;
  const script = `input=$NEEDS_INPUT; unset NEEDS_INPUT; ${file === undefined ? 'printf %s "$input" | exec "$@"' : '"$@"; exit'}`;
  const withInput = { ...env, NEEDS_INPUT: file === undefined ? input : '' };
  startProgram('/bin/sh', ['-c', script, 'needs', process.execPath, scriptPath(), ...args], withInput, file);
  if (file !== undefined) closeSync(file);
}

// A tethered process reads a pipe from its parent. The system closes that pipe however the parent ends, even by a kill.

/** Starts `needs` away from our terminal and its signals. */
export function spawnTethered(args: string[], env: Environment, cwd: string, stdout: 'pipe' | 'ignore'): ChildProcess {
  const stdio: StdioOptions = ['pipe', stdout, 'ignore'];
  return childProcess().spawn(process.execPath, [scriptPath(), ...args], { env, cwd, detached: true, stdio });
}

/** As `spawnTethered`, but it does not keep this process running. */
export function startTethered(args: string[], env: Environment, cwd: string, onEnd: () => void): void {
  const child = spawnTethered(args, env, cwd, 'ignore');
  child.on('error', onEnd).on('exit', onEnd).unref();
  (child.stdin as Socket | null)?.unref();
}

/** For the tethered process. */
export function onParentEnd(listener: () => void): void {
  process.stdin.on('end', listener).on('error', listener).resume().unref?.();
}
