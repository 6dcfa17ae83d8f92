import { errnoOf } from '../domain/errors';
import { childProcess } from './child-process';
import type { Environment } from './programs';

const GATE_TIMEOUT_MS = 30_000;
const SHELL = '/bin/sh';

/** Passes the output on through a file, as a child that the hook leaves running would hold a pipe open. */
const CAPTURE = `out=$(PATH=$PATH:/usr/bin:/bin mktemp) || exec ${SHELL} -c "$1"
exec 3>"$out" 4<"$out"; PATH=$PATH:/usr/bin:/bin rm "$out"
${SHELL} -c "$1" >&3 2>&3 3>&- 4<&-; status=$?
PATH=$PATH:/usr/bin:/bin cat <&4; exit $status`;

function endGroup(pid: number): void {
  try {
    process.kill(-pid, 'SIGKILL');
  } catch {}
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
  const output = `${stdout ?? ''}${stderr ?? ''}`.trim().slice(0, 2000);
  if (errnoOf(error) !== 'ETIMEDOUT') return output || error?.message || `it exited with status ${status}`;
  endGroup(pid);
  return `it gave no answer in 30 s. ${output}`.trim();
}

/** Starts a hook and lets go of it. A shell feeds it the event, so that we hold no pipe open. */
export function startHook(command: string, event: string, env: Environment): void {
  const script = `printf '%s\\n' "$2" | ${SHELL} -c "$1"`;
  childProcess()
    .spawn(SHELL, ['-c', script, 'needs', command, event], { env, detached: true, stdio: 'ignore' })
    .on('error', () => {})
    .unref();
}
