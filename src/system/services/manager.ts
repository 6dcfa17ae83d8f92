import { NeedsError } from '../../domain/errors';
import { type Environment, runProgram, whyFailed } from '../programs';

/** A program that the system runs for the person, in no manager's terms. */
export interface Unit {
  /** One word, such as `tick`. */
  name: string;
  description: string;
  /** It runs to its end each minute, or is started again whenever it ends. */
  runs: 'each-minute' | 'always';
}

export interface UnitCommand {
  variables: Record<string, string>;
  argv: string[];
}

/** launchd or systemd, for this user. */
export interface ServiceManager {
  program: string;
  /** The first holds the command. */
  paths(unit: Unit): string[];
  /** One for each of `paths`. */
  texts(unit: Unit, command: UnitCommand): string[];
  /** The command in a file that `texts` wrote, as `NAME=value` words and then the arguments. */
  wordsIn(text: string): string[];
  start(unit: Unit): void;
  /** It never throws: the unit may not be loaded. */
  stop(unit: Unit): void;
  /** Called once the files are gone. */
  forget?(): void;
  isActive(unit: Unit): boolean;
  /** A container, or a shell that no login started, often has the program and no manager behind it. */
  isReachable(): boolean;
  /** The command that gives its units a variable. */
  setVariable: string;
  note: string;
}

/** In every file that we write. A file of the same name without it is not ours. */
export const UNIT_MARKER = 'Written by needs setup.';
export const CRON_INSTEAD = 'Where there is none, run `needs setup service --remove` and `needs setup cron`.';
const TIMEOUT_MS = 30_000;

export function succeeds(program: string, args: string[], env: Environment): boolean {
  return runProgram(program, args, { env, timeoutMs: TIMEOUT_MS }).status === 0;
}

export function mustSucceed(program: string, args: string[], env: Environment): void {
  const result = runProgram(program, args, { env, timeoutMs: TIMEOUT_MS });
  if (result.status === 0) return;
  throw new NeedsError(
    'fault',
    `\`${[program, ...args].join(' ')}\` failed: ${whyFailed(result)}`,
    `Run it again from a login session. ${CRON_INSTEAD}`,
  );
}
