import type { SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { childProcess, type Environment, type RunResult } from '../../system/programs/run';
import { pause, rest } from '../../system/sleep';
import { giveUpOn } from '../hung';
import { ourEnvironment, type Setting } from './environment';
import type { Remote } from './keys';

// One sync with a remote is written once, as a generator of slow steps. `tick` runs it blocking, and the link does not.

export interface GitStep {
  git: string[];
  timeoutMs: number;
  /** Only a git that does not block is watched, and this is then its limit: how long it may print nothing. */
  silentMs?: number;
  env?: Environment;
  /** Files for its stdin and stdout, which may be too large for memory. */
  input?: string;
  output?: string;
}

type SlowStep = GitStep | { pauseMs: number };
export type Steps<Result> = Generator<SlowStep, Result, RunResult>;

const PAUSED: RunResult = { status: 0, stdout: '', stderr: '' };

export interface Clone extends Remote {
  /** Contains the private clone, and all else that is cached of one remote. */
  folder: string;
  gitFolder: string;
  /** What reaches the remote, of the person's git config, once that has been read. */
  settings?: Setting[];
}

/** Calls `start` with the options for git. The step's files are open only until it returns. */
function invoke<T>(clone: Clone, step: GitStep, start: (options: SpawnOptions) => T): T {
  const env = { GIT_DIR: clone.gitFolder, ...(step.env ?? ourEnvironment(clone.env)) };
  const input = step.input ? openSync(step.input, 'r') : 'ignore';
  const output = step.output ? openSync(step.output, 'w') : 'pipe';
  try {
    // Detached, it has no terminal, so ssh cannot prompt, whichever command the person has given git for it.
    return start({ cwd: '/', env, detached: true, stdio: [input, output, 'pipe'] });
  } finally {
    for (const file of [input, output]) if (typeof file === 'number') closeSync(file);
  }
}

function runBlocking(clone: Clone, step: SlowStep): RunResult {
  if ('pauseMs' in step) {
    pause(step.pauseMs);
    return PAUSED;
  }
  const limits = { timeout: step.timeoutMs, killSignal: 'SIGKILL', maxBuffer: 2 ** 28, encoding: 'utf8' } as const;
  const result = invoke(clone, step, (options) => childProcess().spawnSync('git', step.git, { ...options, ...limits }));
  if (result.error) giveUpOn(clone.env, clone.target, result.pid);
  return result;
}

async function runWaiting(clone: Clone, step: SlowStep, signal: AbortSignal): Promise<RunResult> {
  if ('pauseMs' in step) return rest(step.pauseMs, signal).then(() => PAUSED);
  const child = invoke(clone, step, (options) => childProcess().spawn('git', step.git, options));
  const timer = setTimeout(() => child.emit('error', new Error('ETIMEDOUT')), step.silentMs ?? step.timeoutMs);
  const read = (pipe: Readable | null): Buffer[] => {
    const chunks: Buffer[] = [];
    pipe?.on('data', (chunk) => chunks.push(chunk) && timer.refresh());
    return chunks;
  };
  const [stdout, stderr] = [read(child.stdout), read(child.stderr)];
  try {
    const [status] = await once(child, 'close', { signal });
    return { status, stdout: String(Buffer.concat(stdout)), stderr: String(Buffer.concat(stderr)) };
  } catch (error) {
    giveUpOn(clone.env, clone.target, child.pid);
    for (const pipe of child.stdio) pipe?.destroy();
    child.unref();
    return { status: null, stdout: '', stderr: '', error: error as Error };
  } finally {
    clearTimeout(timer);
  }
}

// A step that cannot even start throws inside the generator, so that the generator still releases its locks.

export function blockOn<Result>(clone: Clone, steps: Steps<Result>): Result {
  let next = steps.next();
  while (!next.done) {
    try {
      next = steps.next(runBlocking(clone, next.value));
    } catch (error) {
      // A generator that has itself thrown just throws this again.
      next = steps.throw(error);
    }
  }
  return next.value;
}

export async function waitOn<Result>(clone: Clone, steps: Steps<Result>, signal: AbortSignal): Promise<Result> {
  let next = steps.next();
  while (!next.done) {
    next = await runWaiting(clone, next.value, signal).then(
      (result) => (signal.aborted ? steps.throw(signal.reason) : steps.next(result)),
      (error) => steps.throw(error),
    );
  }
  return next.value;
}
