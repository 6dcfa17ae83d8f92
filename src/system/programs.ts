import type { SpawnSyncReturns } from 'node:child_process';

export type Environment = Readonly<Record<string, string | undefined>>;

export interface RunOptions {
  env: Environment;
  cwd?: string;
  input?: string;
  timeoutMs?: number;
}

/** Loaded on first use: it costs several milliseconds, and most commands start no program. */
export function childProcess(): typeof import('node:child_process') {
  return require('node:child_process');
}

/** Runs a program to its end, with no shell. It never throws: look at `status` and `error`. */
export function runProgram(program: string, args: string[], options: RunOptions): SpawnSyncReturns<string> {
  return childProcess().spawnSync(program, args, {
    env: options.env,
    cwd: options.cwd,
    input: options.input ?? '',
    timeout: options.timeoutMs ?? 5000,
    killSignal: 'SIGKILL',
    encoding: 'utf8',
    maxBuffer: 16 * 1024 * 1024,
  });
}

/** Hands the terminal to a program until it ends, and gives its exit status. */
export function runAttached(program: string, args: string[], env: Environment): number | null {
  return childProcess().spawnSync(program, args, { env, stdio: 'inherit' }).status;
}
