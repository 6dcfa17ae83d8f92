import { setTimeout as sleep } from 'node:timers/promises';
import { childProcess } from '../../system/child-process';
import { pause } from '../../system/pause';
import type { Environment, RunResult } from '../../system/programs';

// One sync with a remote is written once, as a generator of slow steps. `tick` runs it blocking, and the link does not.

export type SlowStep = { git: string[]; timeoutMs: number } | { pauseMs: number };
export type Steps<Result> = Generator<SlowStep, Result, RunResult>;

/** Nothing in the person's config or in the remote's files may change a record's bytes, run a program or ask a question. */
const SETTINGS = {
  'core.hooksPath': '/dev/null',
  'core.fsmonitor': 'false',
  'core.symlinks': 'false',
  'core.askPass': '',
  'commit.gpgSign': 'false',
  'push.gpgSign': 'false',
  'gc.autoDetach': 'false',
  'maintenance.autoDetach': 'false',
  'submodule.recurse': 'false',
  'protocol.ext.allow': 'never',
};
const NO_PROMPT = { GIT_TERMINAL_PROMPT: '0', GIT_ASKPASS: '', SSH_ASKPASS_REQUIRE: 'never', GCM_INTERACTIVE: 'never' };
/** Inside one of git's hooks, these point at the person's own repository. */
const OTHER_REPOSITORY =
  /^GIT_(INDEX_FILE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|COMMON_DIR|NAMESPACE|QUARANTINE_PATH)$/;
const PAUSED: RunResult = { status: 0, stdout: '', stderr: '' };

export interface Place {
  folder: string;
  env: Environment;
  /** The author of its commits. */
  host: string;
}

function invocation({ folder, env, host }: Place, step: Extract<SlowStep, { git: string[] }>) {
  const [name, email] = [`needs on ${host}`, 'needs@localhost'];
  const options = {
    cwd: folder,
    env: {
      ...Object.fromEntries(Object.entries(env).filter(([variable]) => !OTHER_REPOSITORY.test(variable))),
      ...NO_PROMPT,
      ...{ GIT_DIR: `${folder}/.git`, GIT_WORK_TREE: folder, LC_ALL: 'C' },
      ...{ GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_COMMITTER_NAME: name, GIT_COMMITTER_EMAIL: email },
    },
    // With no terminal, ssh cannot prompt, whichever command the person has given git for it.
    detached: true,
  };
  const settings = Object.entries(SETTINGS).flatMap(([key, value]) => ['-c', `${key}=${value}`]);
  return { args: [...settings, ...step.git], options };
}

/** Ends git with the ssh or HTTP helper that it started. */
function killGroup(pid: number | undefined): void {
  try {
    if (pid) process.kill(-pid, 'SIGKILL');
  } catch {}
}

function runBlocking(place: Place, step: SlowStep): RunResult {
  if ('pauseMs' in step) {
    pause(step.pauseMs);
    return PAUSED;
  }
  const { args, options } = invocation(place, step);
  const limits = { timeout: step.timeoutMs, killSignal: 'SIGKILL', maxBuffer: 2 ** 26 } as const;
  const result = childProcess().spawnSync('git', args, { ...options, ...limits, input: '', encoding: 'utf8' });
  if (result.error) killGroup(result.pid);
  return result;
}

function runWaiting(place: Place, step: SlowStep, signal: AbortSignal): Promise<RunResult> {
  if ('pauseMs' in step) return sleep(step.pauseMs, PAUSED);
  const { args, options } = invocation(place, step);
  return new Promise((resolve) => {
    const result: RunResult = { status: null, stdout: '', stderr: '' };
    const child = childProcess().spawn('git', args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
    const end = (error: Error): void => {
      result.error = error;
      killGroup(child.pid);
    };
    const giveUp = (): void => end(new Error('ETIMEDOUT'));
    const timer = setTimeout(giveUp, step.timeoutMs);
    signal.addEventListener('abort', giveUp);
    for (const name of ['stdout', 'stderr'] as const) {
      child[name].setEncoding('utf8').on('data', (text) => {
        result[name] += text;
      });
    }
    child.on('error', end).on('close', (status) => {
      clearTimeout(timer);
      signal.removeEventListener('abort', giveUp);
      resolve({ ...result, status });
    });
  });
}

export function blockOn<Result>(place: Place, steps: Steps<Result>): Result {
  let next = steps.next();
  while (!next.done) next = steps.next(runBlocking(place, next.value));
  return next.value;
}

export async function waitOn<Result>(place: Place, steps: Steps<Result>, signal: AbortSignal): Promise<Result> {
  let next = steps.next();
  while (!next.done) {
    const result = await runWaiting(place, next.value, signal);
    next = signal.aborted ? steps.throw(signal.reason) : steps.next(result);
  }
  return next.value;
}
