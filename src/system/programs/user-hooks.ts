import { errnoOf } from '../../domain/errors';
import { childProcess } from './child-process';
import type { Environment } from './run';

const GATE_TIMEOUT_MS = 30_000;
const MOST_REASON = 2000;
const SHELL = '/bin/sh';

/** Passes the output on through a file, as a child that the hook leaves running would keep a pipe open. */
const CAPTURE = `out=$(PATH=$PATH:/usr/bin:/bin mktemp) || exec ${SHELL} -c "$1"
exec 3>"$out" 4<"$out"; PATH=$PATH:/usr/bin:/bin rm "$out"
${SHELL} -c "$1" >&3 2>&3 3>&- 4<&-; status=$?
PATH=$PATH:/usr/bin:/bin cat <&4; exit $status`;

function endGroup(pid: number): void {
  try {
    process.kill(-pid, 'SIGKILL');
  } catch {}
}

function reasonOf(output: string, isLate: boolean, otherwise: string): string {
  const said = output.trim().slice(0, MOST_REASON);
  return isLate ? `it gave no answer in 30 s. ${said}`.trim() : said || otherwise;
}

/** Runs a gate to its end. It gives the reason for a refusal, or nothing where the change may go on. */
export function runGate(command: string, event: string, env: Environment): string | undefined {
  // In a process group of its own, so that a time-out ends all that it started.
  const options = {
    env,
    input: `${event}\n`,
    timeout: GATE_TIMEOUT_MS,
    killSignal: 'SIGKILL',
    detached: true,
  } as const;
  const { status, stdout, stderr, error, pid } = childProcess().spawnSync(
    SHELL,
    ['-c', CAPTURE, 'needs', command],
    options,
  );
  if (status === 0) return undefined;
  const isLate = errnoOf(error) === 'ETIMEDOUT';
  if (isLate) endGroup(pid);
  return reasonOf(`${stdout ?? ''}${stderr ?? ''}`, isLate, error?.message ?? `it exited with status ${status}`);
}

/** As `runGate`, while this process goes on. An abort ends the hook, and counts as a refusal. */
export function askGate(
  command: string,
  event: string,
  env: Environment,
  signal?: AbortSignal,
): Promise<string | undefined> {
  if (signal?.aborted) return Promise.resolve('it was cancelled');
  return new Promise((resolve) => {
    const child = childProcess().spawn(SHELL, ['-c', CAPTURE, 'needs', command], { env, detached: true });
    let output = '';
    const finish = (reason: string | undefined): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', cancel);
      resolve(reason);
    };
    const end = (reason: string): void => {
      if (child.pid) endGroup(child.pid);
      finish(reason);
    };
    const cancel = (): void => end('it was cancelled');
    const timer = setTimeout(() => end(reasonOf(output, true, '')), GATE_TIMEOUT_MS);
    signal?.addEventListener('abort', cancel);
    child.on('error', ({ message }) => finish(message));
    child.on('close', (status) =>
      finish(status === 0 ? undefined : reasonOf(output, false, `it exited with status ${status}`)),
    );
    for (const stream of [child.stdout, child.stderr])
      stream?.setEncoding('utf8').on('data', (text: string) => {
        if (output.length < MOST_REASON) output += text;
      });
    // A hook need not read its input.
    child.stdin?.on('error', () => {}).end(`${event}\n`);
  });
}

/** Starts a hook and lets go of it. A shell feeds it the event, so that we keep no pipe open. */
export function startHook(command: string, event: string, env: Environment): void {
  const script = `printf '%s\\n' "$2" | ${SHELL} -c "$1"`;
  childProcess()
    .spawn(SHELL, ['-c', script, 'needs', command, event], { env, detached: true, stdio: 'ignore' })
    .on('error', () => {})
    .unref();
}
