import { errnoOf, NeedsError } from '../../domain/errors';
import { type Environment, type RunResult, runProgram, whyFailed } from './run';

/** macOS may ask the person before it lets `crontab` write. */
const TIMEOUT_MS = 60_000;
/** How Vixie cron, cronie and BusyBox say that there is none yet. */
const NO_CRONTAB = /no crontab|can't open .*No such file|^$/i;

function crontab(args: string[], env: Environment, input?: string): RunResult {
  const result = runProgram('crontab', args, { env: { ...env, LC_ALL: 'C' }, input, timeoutMs: TIMEOUT_MS });
  if (errnoOf(result.error) !== 'ENOENT') return result;
  const hint = 'Install cron, or have another scheduler run the command in `needs setup cron --print` each minute.';
  throw new NeedsError('fault', 'There is no `crontab` program on the PATH.', hint);
}

function failure(what: string, result: RunResult): NeedsError {
  const hint = 'Nothing was changed. `needs setup cron --print` shows the line, to add with `crontab -e`.';
  return new NeedsError('fault', `The crontab cannot be ${what}: ${whyFailed(result)}`, hint);
}

/** The user's crontab; nothing where they have none. One that could not be read must never pass for empty. */
export function readCrontab(env: Environment): string | undefined {
  const result = crontab(['-l'], env);
  if (result.status === 1 && result.stdout === '' && NO_CRONTAB.test(result.stderr.trim())) return undefined;
  if (result.status !== 0) throw failure('read', result);
  if (result.stdout.includes('\ufffd')) throw failure('read', { ...result, stderr: 'it is not UTF-8 text' });
  return result.stdout;
}

export function writeCrontab(text: string, env: Environment): void {
  const result = crontab(['-'], env, text);
  if (result.status !== 0) throw failure('written', result);
}
