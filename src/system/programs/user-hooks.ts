import { once } from 'node:events';
import { errnoOf, messageOf, orNothing } from '../../domain/errors';
import { childProcess, type Environment, startProgram } from './run';

const GATE_TIMEOUT_MS = 30_000;
const MOST_REASON = 2000;
const CANCELLED = 'it was cancelled';
const SHELL = '/bin/sh';

/** Passes the output on through a file, as a child that the hook leaves running would keep a pipe open. */
const CAPTURE = `out=$(PATH=$PATH:/usr/bin:/bin mktemp) || exec ${SHELL} -c "$1"
exec 3>"$out" 4<"$out"; PATH=$PATH:/usr/bin:/bin rm "$out"
${SHELL} -c "$1" >&3 2>&3 3>&- 4<&-; status=$?
PATH=$PATH:/usr/bin:/bin cat <&4; exit $status`;
const CAPTURING = ['-c', CAPTURE, 'needs'];

/** A gate has a process group of its own, so that this ends all that it started. */
function endGroup(pid: number | undefined): void {
  if (pid) orNothing(() => process.kill(-pid, 'SIGKILL'));
}

function reasonOf(output: string, isLate: boolean, otherwise: string): string {
  const said = output.trim().slice(0, MOST_REASON);
  return isLate ? `it gave no answer in 30 s. ${said}`.trim() : said || otherwise;
}

/** Runs a gate to its end. It gives the reason for a refusal, or nothing where the change may go on. */
export function runGate(command: string, event: string, env: Environment): string | undefined {
  const options = {
    env,
    input: `${event}\n`,
    timeout: GATE_TIMEOUT_MS,
    killSignal: 'SIGKILL',
    detached: true,
  } as const;
  const { status, stdout, stderr, error, pid } = childProcess().spawnSync(SHELL, [...CAPTURING, command], options);
  if (status === 0) return undefined;
  const isLate = errnoOf(error) === 'ETIMEDOUT';
  if (isLate) endGroup(pid);
  return reasonOf(`${stdout ?? ''}${stderr ?? ''}`, isLate, error?.message ?? `it exited with status ${status}`);
}

/** As `runGate`, while this process goes on. An abort ends the hook, and counts as a refusal. */
export async function askGate(
  command: string,
  event: string,
  env: Environment,
  signal?: AbortSignal,
): Promise<string | undefined> {
  if (signal?.aborted) return CANCELLED;
  const child = childProcess().spawn(SHELL, [...CAPTURING, command], { env, detached: true });
  let output = '';
  for (const stream of [child.stdout, child.stderr])
    stream?.setEncoding('utf8').on('data', (text: string) => {
      if (output.length < MOST_REASON) output += text;
    });
  // A hook need not read its input.
  child.stdin?.on('error', () => {}).end(`${event}\n`);
  // An error ends the wait below, as an abort does.
  const late = new Error('late');
  const timer = setTimeout(() => child.emit('error', late), GATE_TIMEOUT_MS);
  try {
    const [status] = await once(child, 'close', { signal });
    return status === 0 ? undefined : reasonOf(output, false, `it exited with status ${status}`);
  } catch (error) {
    endGroup(child.pid);
    return signal?.aborted ? CANCELLED : reasonOf(output, error === late, messageOf(error));
  } finally {
    clearTimeout(timer);
  }
}

/** Starts a hook and lets go of it. A shell feeds it the event, so that we keep no pipe open. */
export function startHook(command: string, event: string, env: Environment): void {
  const script = `printf '%s\\n' "$2" | ${SHELL} -c "$1"`;
  startProgram(SHELL, ['-c', script, 'needs', command, event], env);
}
