import { rmdirSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import type { Client } from '../../clients/client';
import type { SetupPlan, StoreAccess } from '../../clients/setup-part';
import { orNothing } from '../../domain/errors';
import { ensureFolder } from '../../store/files/write';
import { launcherWrites } from '../../system/launcher/install';
import { findProgram } from '../../system/programs/run';
import { type Invocation, ownInvocation } from '../../system/settings/invocation';
import { openSettings } from '../../system/settings/settings-file';
import { type FileEdit, installEdits, originalText, removeEdits } from '../../system/settings/user-file';
import type { ContextOptions } from '../context/context';
import { openContext } from '../startup/open-context';
import { SKILL } from './skill';
import type { Outcome, Target } from './target';

const NOT_ON_PATH =
  'The skill tells agents to run `needs`, which is not on your PATH. `npm install -g .` in the clone puts it there.';

/** The agent's shell has the environment and the config, so it needs `NEEDS_DIR` only for a store named by `--dir`. */
function storeAccess(options: ContextOptions, hook?: Invocation): StoreAccess {
  if (hook) return orNothing(() => storeAccess({ ...options, dir: hook.dir })) ?? { root: hook.dir, dir: hook.dir };
  const { root } = openContext(options).store;
  return { root, dir: options.dir === undefined ? undefined : root };
}

/** Has each of the client's parts take one step, and collects what they would change. It writes nothing. */
function planSetup(
  client: Client,
  options: ContextOptions,
  step: 'install' | 'remove',
  isPreview = false,
): SetupPlan & { edits: FileEdit[] } {
  const setup = client.setup(options.env, options.cwd);
  const { settingsFiles, parts } = setup;
  const plan: SetupPlan = {
    env: options.env,
    own: ownInvocation(options),
    skill: SKILL,
    isPreview,
    settings: openSettings(setup, isPreview),
    storeAccess: (hook) => storeAccess(options, hook),
    files: [],
    receipts: [],
    notes: [],
  };
  for (const part of parts) part[step]?.(plan);
  if (step === 'remove') {
    for (const path of settingsFiles) plan.settings(path).keepEmptyKeysOf(originalText(options.env, path) ?? '');
  }
  return { ...plan, edits: [...settingsFiles.map((path) => plan.settings(path).edit()), ...plan.files] };
}

function install(client: Client, options: ContextOptions): Outcome {
  const { edits, receipts, notes } = planSetup(client, options, 'install');
  // A sandbox can be let into a folder only if it exists, and could not create it from inside.
  ensureFolder(openContext(options).store, '');
  notes.push(`Restart ${client.title} sessions that are open, so that they load the skill and the MCP server.`);
  if (!findProgram('needs', options.env.PATH)) notes.push(NOT_ON_PATH);
  const removals = planSetup(client, options, 'remove').edits;
  return { changes: installEdits(options.env, edits, removals, [...launcherWrites(options.env), ...receipts]), notes };
}

/** The folder that is named after us and contains this file, with the one between, if any. The inner one comes first. */
function foldersOfOurs(path: string): string[] {
  const folders = [dirname(path), dirname(dirname(path))];
  return folders.slice(0, folders.findIndex((folder) => /^needs(-|$)/.test(basename(folder))) + 1);
}

function remove(client: Client, options: ContextOptions, dryRun: boolean): Outcome {
  const { edits, files, receipts, notes } = planSetup(client, options, 'remove');
  // The client's own folder stays, as a client that is running may count on it.
  const keptFolder = client.setup(options.env, options.cwd).home;
  const changes = removeEdits(options.env, edits, dryRun, { also: receipts, keptFolder });
  const ourFolders = files.flatMap(({ file }) => foldersOfOurs(file.path));
  // A folder that still contains something of the user's stays.
  if (!dryRun) for (const folder of ourFolders) orNothing(() => rmdirSync(folder));
  return { changes, notes };
}

export function clientTarget(client: Client, options: ContextOptions): Target {
  return {
    fragments: () =>
      planSetup(client, options, 'install', true).edits.map(({ file, text = '' }) => ({ file: file.path, text })),
    install: () => install(client, options),
    remove: (dryRun) => remove(client, options, dryRun),
  };
}
