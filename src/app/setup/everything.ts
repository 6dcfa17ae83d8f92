import { existsSync } from 'node:fs';
import { CLIENTS } from '../../clients/all';
import type { Client } from '../../clients/client';
import { asNeedsError, type NeedsError } from '../../domain/errors';
import { findProgram } from '../../system/find-program';
import type { ContextOptions } from '../context/context';
import { openContext } from '../startup/open-context';
import { serviceManager } from './service';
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

/** The targets that this machine has. cron stands in for the service; a removal looks in both. */
function targetsHere(options: ContextOptions, remove: boolean): string[] {
  const has = (program: string): boolean => findProgram(program, options.env.PATH) !== undefined;
  const hasService = has(serviceManager(options.env).program);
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
  if (!remove) openContext(options);
  return targetsHere(options, remove).map((target) => {
    try {
      return setUp(options, target, { print, remove });
    } catch (thrown) {
      const { message, hint, problems } = asNeedsError(thrown);
      return { target, dryRun: print, fragments: [], changes: [], notes: [], error: { message, hint, problems } };
    }
  });
}
