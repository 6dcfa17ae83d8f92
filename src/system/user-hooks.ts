import { errnoOf } from '../domain/errors';
import { childProcess, type Environment } from './programs';

const GATE_TIMEOUT_MS = 30_000;
const SHELL = '/bin/sh';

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
  const { status, stdout, stderr, error, pid } = childProcess().spawnSync(SHELL, ['-c', command], options);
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
