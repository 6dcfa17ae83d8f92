import { join } from 'node:path';
import { childProcess } from './child-process';
import type { Environment } from './programs';

/** The absolute path of the script that Node runs as `needs`. Every bundle lies in dist/, beside bin/. */
export function scriptPath(): string {
  return join(__dirname, '..', 'bin', 'needs.js');
}

/** Starts `needs` with `input` on its stdin, and lets it outlive this process. */
export function startDetached(args: string[], input: string, env: Environment): void {
  // A shell feeds it, so that nothing here waits on a pipe. The input stays out of the arguments, which `ps` shows.
  const script = 'input=$NEEDS_INPUT; unset NEEDS_INPUT; printf %s "$input" | exec "$@"';
  const options = { env: { ...env, NEEDS_INPUT: input }, detached: true, stdio: 'ignore' } as const;
  childProcess()
    .spawn('/bin/sh', ['-c', script, 'needs', process.execPath, scriptPath(), ...args], options)
    .on('error', () => {})
    .unref();
}
