import { existsSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { CLIENTS } from '../../clients/all';
import type { Client } from '../../clients/client';
import type { ClientSetup, SetupContext, SetupPlan, StoreAccess } from '../../clients/common/setup-parts';
import { asNeedsError, NeedsError, orNothing } from '../../domain/errors';
import { nearest } from '../../domain/text/words';
import { ensureFolder } from '../../store/files/write';
import { isPresent } from '../../system/files/work-files';
import { removeEmptyFolders, writeAllOrNone } from '../../system/files/write-work-files';
import { launcherFiles, launcherPath, launcherWrites, ownInvocation } from '../../system/launcher/launcher';
import { findProgram } from '../../system/programs/run';
import { openSettings, readableSettings } from '../../system/settings/settings-file';
import { type FileEdit, installEdits, readOriginal, removeEdits } from '../../system/settings/user-file';
import type { ContextOptions } from '../context/context';
import { openContext } from '../startup/open-context';
import { phoneReceipt, setUpPhone } from './phone';
import { serviceManager, setUpCron, setUpService, TICK_UNIT } from './scheduler';
import { SKILL } from './skill';
import type { Outcome, SetupOptions } from './target';
import { setUpTmux } from './tmux';

export const NOT_ON_PATH =
  'The skill tells agents to run `needs`, which is not on your PATH. `npm install -g .` in the clone puts it there.';
export const SEE_EVENTS =
  'To see that events arrive, send a prompt in a new session. `needs status` then lists it, and `needs doctor` gives the time under `events`.';

/** The agent's shell has the environment and the config, so it needs `NEEDS_DIR` only for a store named by `--dir`. */
function storeAccess(options: ContextOptions): StoreAccess {
  const { root } = openContext(options).store;
  return { root, dir: options.dir === undefined ? undefined : root };
}

/** Opens the client's settings files, and throws where one cannot be read. */
export function setupContext(
  client: Client,
  { env, cwd }: ContextOptions,
  isPreview = false,
): SetupContext & ClientSetup {
  const setup = client.setup(env, cwd);
  const hooksFile = client.hooksFile?.(env, cwd) ?? '';
  const settings = openSettings(setup.settingsFiles, setup.isJsonc, isPreview);
  const inForce = readableSettings(setup.layers ?? [], setup.isJsonc);
  return { ...setup, env, client: client.name, hooksFile, skill: SKILL, settings, inForce };
}

/** Collects what each of the client's parts would change. It writes nothing. */
function planSetup(
  client: Client,
  options: ContextOptions,
  isInstall: boolean,
  isPreview = false,
): SetupPlan & { edits: FileEdit[] } {
  const { settingsFiles, parts, ...context } = setupContext(client, options, isPreview);
  const plan: SetupPlan = {
    ...context,
    isInstall,
    isPreview,
    own: ownInvocation(options),
    access: isInstall ? storeAccess(options) : {},
    accessOf: ({ dir }) => orNothing(() => storeAccess({ ...options, dir })) ?? { root: dir, dir },
    files: [],
    receipts: [],
    notes: [],
  };
  for (const part of parts) part.edit?.(plan);
  const opened = settingsFiles.map(plan.settings);
  if (!isInstall) for (const each of opened) each.keepEmptyKeysOf(readOriginal(plan.env, each.file.path)?.bytes);
  return { ...plan, edits: [...opened.map((each) => each.edit()), ...plan.files] };
}

/** The folder that is named after us and contains this file, with the one between, if any. */
function foldersOfOurs({ file: { path } }: FileEdit): string[] {
  const folders = [dirname(path), dirname(dirname(path))];
  return folders.slice(0, folders.findIndex((folder) => /^needs(-|$)/.test(basename(folder))) + 1);
}

export function setUpClient(client: Client, options: ContextOptions, { remove, print = false }: SetupOptions): Outcome {
  const { env, home, edits, files, receipts, notes } = planSetup(client, options, !remove, print && !remove);
  if (remove) {
    // The client's own folder stays, as a client that is running may count on it.
    const changes = removeEdits(env, edits, print, receipts, home);
    if (!print) removeEmptyFolders(files.flatMap(foldersOfOurs));
    return { changes, notes };
  }
  if (print) return { fragments: edits.map(({ file, text = '' }) => ({ file: file.path, text })) };
  // A sandbox can be let into a folder only if it exists, and could not create it from inside.
  ensureFolder(openContext(options).store, '');
  notes.push(`Restart ${client.title} sessions that are open, so that they load the skill and the MCP server.`);
  if (!findProgram('needs', env.PATH)) notes.push(NOT_ON_PATH);
  notes.push(SEE_EVENTS);
  const removals = planSetup(client, options, false).edits;
  return { changes: installEdits(env, edits, removals, [...launcherWrites(env), ...receipts]), notes };
}

/** Every other target writes the launcher too. This one is for entries added by hand, and after `needs` has moved. */
function setUpLauncher({ env }: ContextOptions, { remove, print }: SetupOptions): Outcome {
  const [file, files] = [launcherPath(env), launcherFiles(env)];
  if (remove) {
    const present = files.filter(({ path }) => isPresent(path));
    if (!print) writeAllOrNone(present.map(({ path }) => ({ path, bytes: undefined })));
    return { changes: [{ file, action: present.length > 0 ? 'removed' : 'unchanged', backup: null }] };
  }
  if (print) return { fragments: files.map(({ path, text }) => ({ file: path, text })) };
  const action = isPresent(file) ? 'updated' : 'created';
  const written = writeAllOrNone(launcherWrites(env));
  return { changes: [{ file, action: written.length > 0 ? action : 'unchanged', backup: null }] };
}

export interface SetupReport extends Required<Outcome> {
  target: string;
  /** Nothing was written. */
  dryRun: boolean;
}

const NO_LAUNCHER = 'These entries name the launcher. If you add them by hand, write it with `needs setup launcher`.';

/** Installs `needs` into one thing, or takes it out. With `print` it writes nothing. */
type Target = (options: ContextOptions, choices: SetupOptions) => Outcome;

const TARGETS = new Map<string, Target>([
  ...CLIENTS.map((client): [string, Target] => [client.name, setUpClient.bind(null, client)]),
  ['cron', setUpCron],
  ['service', setUpService],
  ['tmux', setUpTmux],
  ['phone', setUpPhone],
  ['launcher', setUpLauncher],
]);
export const TARGET_NAMES = [...TARGETS.keys()];

const OWN_FLAGS = { key: 'tmux', host: 'phone', port: 'phone', ntfy: 'phone' } as const;

/** Refuses a flag that belongs to another target. */
export function assertFlagsSuit(name: string | undefined, options: SetupOptions): void {
  for (const [flag, target] of Object.entries(OWN_FLAGS)) {
    if (name !== target && options[flag as keyof typeof OWN_FLAGS] !== undefined)
      throw new NeedsError('usage', `--${flag} is for \`needs setup ${target}\` only.`, 'Leave the flag out.');
  }
}

/** It edits files and never runs a client. Removal opens no store, so it works where the config or the store does not. */
export function setUp(given: ContextOptions, name: string, options: SetupOptions): SetupReport {
  const contextOptions = { ...given, onlyLooks: true };
  const target = TARGETS.get(name);
  if (!target) {
    const hint = `Did you mean \`needs setup ${nearest(name, TARGET_NAMES)}\`? It knows ${TARGET_NAMES.join(', ')}.`;
    throw new NeedsError('usage', `"${name}" is not something that can be set up.`, hint);
  }
  assertFlagsSuit(name, options);
  const { remove, print: dryRun = false } = options;
  // Entries for a store that cannot be used would fail where nobody sees it.
  if (!remove) openContext(contextOptions);
  const report = { target: name, dryRun, fragments: [], changes: [], notes: [], ...target(contextOptions, options) };
  if (remove) return report;
  // Opening the store for writing records which rulings it has now. A sandbox can write there from here on, and its
  // files must not count as those.
  if (!dryRun) openContext(given);
  const lacksLauncher = dryRun && name !== 'launcher' && !isPresent(launcherPath(given.env));
  return lacksLauncher ? { ...report, notes: [NO_LAUNCHER] } : report;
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
  const suits = (): boolean => manager.files(TICK_UNIT).some(({ file }) => existsSync(file)) || manager.isReachable();
  const hasService = has(manager.program) && (remove || !has('crontab') || suits());
  return [
    ...CLIENTS.filter((client) => isInstalled(client, options)).map(({ name }) => name),
    ...(hasService ? ['service'] : []),
    ...(has('crontab') && (remove || !hasService) ? ['cron'] : []),
    ...(has('tmux') ? ['tmux'] : []),
    ...(remove && phoneReceipt(options) ? ['phone'] : []),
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
