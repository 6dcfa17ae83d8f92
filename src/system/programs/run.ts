import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';

/**
 * Loaded on first use: it costs several milliseconds, and most commands start no program.
 * @internal The library's declarations reach this file, and must compile without `@types/node`.
 */
export function childProcess(): typeof import('node:child_process') {
  return require('node:child_process');
}

export type Environment = Readonly<Record<string, string | undefined>>;

interface RunOptions {
  env: Environment;
  cwd?: string;
  input?: string;
  timeoutMs?: number;
  /** It has no terminal to ask on. */
  detached?: boolean;
}

/** Not Node's own type, which the library's declarations must do without. */
export interface RunResult {
  status: number | null;
  stdout: string;
  stderr: string;
  error?: Error;
}

/** Runs a program to its end, with no shell. It never throws: check `status` and `error`. */
export function runProgram(program: string, args: string[], options: RunOptions): RunResult {
  return childProcess().spawnSync(program, args, {
    ...(options.detached && { detached: true }),
    env: options.env,
    cwd: options.cwd,
    input: options.input ?? '',
    timeout: options.timeoutMs ?? 5000,
    killSignal: 'SIGKILL',
    encoding: 'utf8',
    maxBuffer: 16 * 1024 * 1024,
  });
}

/** Gives the program's output. Where it fails, this throws `failure` with the reason. */
export function mustRun(program: string, args: string[], options: RunOptions, failure = `${program} failed`): string {
  const { status, stdout, stderr, error } = runProgram(program, args, options);
  if (status === 0) return stdout.trim();
  throw new Error(`${failure}: ${error?.message ?? stderr.trim()}`);
}

/** Starts a program that may outlive this process, and does not hear how it ends. `stdin` is an open file. */
export function startProgram(program: string, args: string[], env: Environment, stdin?: number): void {
  const child = childProcess().spawn(program, args, {
    env,
    detached: true,
    stdio: [stdin ?? 'ignore', 'ignore', 'ignore'],
  });
  child.on('error', () => {}).unref();
}

export function whyFailed({ stderr, error, status }: RunResult): string {
  return stderr?.trim() || error?.message || `it exited with status ${status}`;
}

/** Hands the terminal to a program until it ends, and gives its exit status. */
export function runAttached(program: string, args: string[], env: Environment): number | null {
  return childProcess().spawnSync(program, args, { env, stdio: 'inherit' }).status;
}

export function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

export function pathFolders(searchPath: string | undefined): string[] {
  return (searchPath ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
}

/** Where a shell with this PATH would find the program. It runs nothing. */
export function findProgram(name: string, searchPath: string | undefined): string | undefined {
  return pathFolders(searchPath)
    .map((folder) => join(folder, name))
    .find(isProgram);
}

/** Hands a file or a URL to the desktop, and does not wait. False where there is no desktop to hand it to. */
export function openOnDesktop(target: string, env: Environment): boolean {
  const isMac = process.platform === 'darwin';
  const program = findProgram(isMac ? 'open' : 'xdg-open', env.PATH);
  const hasScreen = isMac ? !env.SSH_CONNECTION : env.DISPLAY || env.WAYLAND_DISPLAY || env.BROWSER;
  if (!program || !hasScreen) return false;
  startProgram(program, [target], env);
  return true;
}
