import type { SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { orNothing } from '../../domain/errors';
import { childProcess, type Environment, type RunResult } from '../../system/programs/run';
import { pause, rest } from '../../system/sleep';
import { KEY_VARIABLE, type Remote } from './keys';

// One sync with a remote is written once, as a generator of slow steps. `tick` runs it blocking, and the link does not.

export interface GitStep {
  git: string[];
  timeoutMs: number;
  /** Files for its stdin and stdout, which may be too large for memory. */
  input?: string;
  output?: string;
}

type SlowStep = GitStep | { pauseMs: number };
export type Steps<Result> = Generator<SlowStep, Result, RunResult>;

/** Nothing in the person's config or in the remote's files may change a record's bytes, run a program or ask a question. */
const SETTINGS = {
  'core.hooksPath': '/dev/null',
  'core.fsmonitor': 'false',
  'core.askPass': '',
  'commit.gpgSign': 'false',
  'i18n.commitEncoding': 'UTF-8',
  'i18n.logOutputEncoding': 'UTF-8',
  'push.gpgSign': 'false',
  'gc.autoDetach': 'false',
  'maintenance.autoDetach': 'false',
  'submodule.recurse': 'false',
  'protocol.ext.allow': 'never',
};
const NO_PROMPT = { GIT_TERMINAL_PROMPT: '0', GIT_ASKPASS: '', SSH_ASKPASS_REQUIRE: 'never', GCM_INTERACTIVE: 'never' };
/** Inside one of git's hooks, these point at the person's own repository. */
const OTHER_REPOSITORY =
  /^GIT_(WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|COMMON_DIR|NAMESPACE|QUARANTINE_PATH)$/;
const PAUSED: RunResult = { status: 0, stdout: '', stderr: '' };

export interface Clone extends Remote {
  /** Contains the private clone, and all else that is cached of one remote. */
  folder: string;
  gitFolder: string;
}

/** A commit names no person, host or time zone. */
function identity(): Environment {
  const fields = Object.entries({ NAME: 'needs', EMAIL: 'needs@localhost', DATE: new Date().toISOString() });
  return Object.fromEntries(
    ['AUTHOR', 'COMMITTER'].flatMap((role) => fields.map(([field, value]) => [`GIT_${role}_${field}`, value])),
  );
}

/** Calls `start` with the arguments and options for git. The step's files are open only until it returns. */
function invoke<T>(clone: Clone, step: GitStep, start: (args: string[], options: SpawnOptions) => T): T {
  const inherited = Object.entries(clone.env).filter(([name]) => !OTHER_REPOSITORY.test(name) && name !== KEY_VARIABLE);
  const env = {
    ...Object.fromEntries(inherited),
    ...NO_PROMPT,
    ...identity(),
    GIT_DIR: clone.gitFolder,
    LC_ALL: 'C',
  };
  const settings = Object.entries(SETTINGS).flatMap(([key, value]) => ['-c', `${key}=${value}`]);
  const input = step.input ? openSync(step.input, 'r') : 'ignore';
  const output = step.output ? openSync(step.output, 'w') : 'pipe';
  try {
    // Detached, it has no terminal, so ssh cannot prompt, whichever command the person has given git for it.
    return start([...settings, ...step.git], {
      cwd: clone.folder,
      env,
      detached: true,
      stdio: [input, output, 'pipe'],
    });
  } finally {
    for (const file of [input, output]) if (typeof file === 'number') closeSync(file);
  }
}

/** Ends git with the ssh or HTTP helper that it started. */
function killGroup(pid: number | undefined): void {
  if (pid) orNothing(() => process.kill(-pid, 'SIGKILL'));
}

function runBlocking(clone: Clone, step: SlowStep): RunResult {
  if ('pauseMs' in step) {
    pause(step.pauseMs);
    return PAUSED;
  }
  const limits = { timeout: step.timeoutMs, killSignal: 'SIGKILL', maxBuffer: 2 ** 28, encoding: 'utf8' } as const;
  const result = invoke(clone, step, (args, options) =>
    childProcess().spawnSync('git', args, { ...options, ...limits }),
  );
  if (result.error) killGroup(result.pid);
  return result;
}

async function runWaiting(clone: Clone, step: SlowStep, signal: AbortSignal): Promise<RunResult> {
  if ('pauseMs' in step) return rest(step.pauseMs, signal).then(() => PAUSED);
  const child = invoke(clone, step, (args, options) => childProcess().spawn('git', args, options));
  const timer = setTimeout(() => child.emit('error', new Error('ETIMEDOUT')), step.timeoutMs);
  const read = async (pipe: Readable | null): Promise<string> => String(Buffer.concat((await pipe?.toArray()) ?? []));
  try {
    const closed = once(child, 'close', { signal });
    const [[status], stdout, stderr] = await Promise.all([closed, read(child.stdout), read(child.stderr)]);
    return { status, stdout, stderr };
  } catch (error) {
    killGroup(child.pid);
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
