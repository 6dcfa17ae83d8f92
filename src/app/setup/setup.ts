import { existsSync } from 'node:fs';
import { CLIENTS } from '../../clients/all';
import type { Client } from '../../clients/client';
import { asNeedsError, NeedsError } from '../../domain/errors';
import { nearest } from '../../domain/text/words';
import { isPresent } from '../../system/files/work-files';
import { writeAllOrNone } from '../../system/files/write-work-files';
import { launcherFiles, launcherWrites, writeLauncher } from '../../system/launcher/install';
import { launcherPath } from '../../system/launcher/launcher';
import { findProgram } from '../../system/programs/run';
import type { ContextOptions } from '../context/context';
import { openContext } from '../startup/open-context';
import { clientTarget } from './client';
import { cronTarget } from './cron';
import { serviceManager, serviceTarget, TICK_UNIT } from './service';
import type { Fragment, Outcome, SetupOptions, Target } from './target';
import { tmuxTarget } from './tmux';

/** Every other target writes the launcher too. This one is for entries added by hand, and after `needs` has moved. */
function launcherAlone({ env }: ContextOptions): Target {
  const file = launcherPath(env);
  return {
    fragments: () => launcherFiles(env).map(({ path, text }) => ({ file: path, text })),
    install() {
      const action = !isPresent(file) ? 'created' : launcherWrites(env).length > 0 ? 'updated' : 'unchanged';
      return { changes: [{ file: writeLauncher(env), action, backup: null }], notes: [] };
    },
    remove(dryRun) {
      const present = launcherFiles(env).filter(({ path }) => isPresent(path));
      if (!dryRun) writeAllOrNone(present.map(({ path }) => ({ path, bytes: undefined })));
      return { changes: [{ file, action: present.length > 0 ? 'removed' : 'unchanged', backup: null }], notes: [] };
    },
  };
}

export interface SetupReport extends Outcome {
  target: string;
  /** Nothing was written. */
  dryRun: boolean;
  /** What `print` asked for. */
  fragments: Fragment[];
}

const NO_LAUNCHER = 'These entries name the launcher. If you add them by hand, write it with `needs setup launcher`.';

const TARGETS: Record<string, (contextOptions: ContextOptions, options: SetupOptions) => Target> = {
  ...Object.fromEntries(
    CLIENTS.map((client) => [client.name, (options: ContextOptions) => clientTarget(client, options)]),
  ),
  cron: cronTarget,
  service: serviceTarget,
  tmux: (contextOptions, { key }) => tmuxTarget(contextOptions, key),
  launcher: launcherAlone,
};
export const TARGET_NAMES = Object.keys(TARGETS);

export function keyIsForTmux(): NeedsError {
  return new NeedsError('usage', '--key is for `needs setup tmux` only.', 'Leave the flag out.');
}

/** It edits files and never runs a client. Removal opens no store, so it works where the config or the store does not. */
export function setUp(given: ContextOptions, name: string, options: SetupOptions): SetupReport {
  const contextOptions = { ...given, onlyLooks: true };
  const make = Object.hasOwn(TARGETS, name) ? TARGETS[name] : undefined;
  if (!make) {
    const hint = `Did you mean \`needs setup ${nearest(name, TARGET_NAMES)}\`? It knows ${TARGET_NAMES.join(', ')}.`;
    throw new NeedsError('usage', `"${name}" is not something that can be set up.`, hint);
  }
  if (options.key !== undefined && name !== 'tmux') throw keyIsForTmux();
  const target = make(contextOptions, options);
  const report = { target: name, dryRun: options.print === true, fragments: [], changes: [], notes: [] };
  if (options.remove) return { ...report, ...target.remove(report.dryRun) };
  // Entries for a store that cannot be used would fail where nobody sees it.
  openContext(contextOptions);
  if (!options.print) {
    const installed = target.install();
    // Opening the store for writing records which rulings it has now. A sandbox can write there from here on, and its
    // files must not count as those.
    openContext(given);
    return { ...report, ...installed };
  }
  const lacksLauncher = name !== 'launcher' && !isPresent(launcherPath(contextOptions.env));
  return { ...report, fragments: target.fragments(), notes: lacksLauncher ? [NO_LAUNCHER] : [] };
}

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
  // An installed service counts even if this shell cannot reach its manager. Otherwise cron would run `tick` as well.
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
