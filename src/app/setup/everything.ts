import { existsSync } from 'node:fs';
import { CLIENTS } from '../../clients/all';
import type { Client } from '../../clients/client';
import { asNeedsError, type NeedsError } from '../../domain/errors';
import { findProgram } from '../../system/find-program';
import type { ContextOptions } from '../context/context';
import { openContext } from '../startup/open-context';
import { serviceManager, TICK_UNIT } from './service';
import { type SetupReport, setUp } from './setup';

/** One target's part in setting up the whole machine. */
export interface Step extends SetupReport {
  /** Why it could not be done. The other targets go on. */
  error?: Pick<NeedsError, 'message' | 'hint' | 'problems'>;
}

export function isInstalled({ name, setup }: Client, { env, cwd }: ContextOptions): boolean {
  const { home, settingsFiles } = setup(env, cwd);
  return [home, ...settingsFiles].some((path) => existsSync(path)) || findProgram(name, env.PATH) !== undefined;
}

/** The targets that this machine has. cron stands in where no service manager answers; a removal looks in both. */
function targetsHere(options: ContextOptions, remove: boolean): string[] {
  const has = (program: string): boolean => findProgram(program, options.env.PATH) !== undefined;
  const manager = serviceManager(options.env);
  // One that is installed may only be out of this shell's reach, and cron would then do its work a second time.
  const suits = (): boolean => manager.paths(TICK_UNIT).some((path) => existsSync(path)) || manager.isReachable();
  const hasService = has(manager.program) && (remove || !has('crontab') || suits());
  return [
    ...CLIENTS.filter((client) => isInstalled(client, options)).map(({ name }) => name),
    ...(hasService ? ['service'] : []),
    ...(has('crontab') && (remove || !hasService) ? ['cron'] : []),
    ...(has('tmux') ? ['tmux'] : []),
  ];
}

/** Runs `needs setup` on every target that is found. With `print` it only says what it would do. */
export function setUpEverything(options: ContextOptions, { print = false, remove = false }): Step[] {
  // A store that cannot be used would fail every target alike.
  if (!remove) openContext({ ...options, onlyLooks: true });
  return targetsHere(options, remove).map((target) => {
    try {
      return setUp(options, target, { print, remove });
    } catch (thrown) {
      const { message, hint, problems } = asNeedsError(thrown);
      return { target, dryRun: print, fragments: [], changes: [], notes: [], error: { message, hint, problems } };
    }
  });
}
