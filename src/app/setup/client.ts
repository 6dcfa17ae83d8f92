import { rmdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { ensureFolder } from '../../store/files/write';
import { findProgram } from '../../system/agent-settings/find-program';
import type { ContextOptions } from '../context/context';
import { openContext } from '../startup/open-context';
import { type ClientFiles, fileEditsOf, openFiles } from './client-files';
import type { Client } from './clients';
import { installedHooks, setHooks } from './hooks';
import { ownInvocation } from './invocation';
import { addServer, isServerNameTaken, removeServer } from './mcp-server';
import type { Fragment, Outcome, Target } from './outcome';
import { SettingsFile } from './settings-file';
import { isOurSkill, SKILL } from './skill';
import { STATUS_LINE, unwrapStatusLine, wrapStatusLine } from './status-line';
import { readReceipt, receiptOf, type StoreAccess, setAccess } from './store-access';
import { applyEdits, type FileEdit, keptAs, readUserFile } from './user-file';

/** A store named by the environment or the config is known to the agent's shell already; one named by `--dir` is not. */
function accessTo(contextOptions: ContextOptions): StoreAccess {
  const { root } = openContext(contextOptions).store;
  return { root, dir: contextOptions.dir === undefined ? undefined : root };
}

/** Without a receipt, the store that our hooks name is taken for our own addition. */
function addedEarlier(client: Client, files: ClientFiles, contextOptions: ContextOptions): StoreAccess {
  const hook = installedHooks(files.hooks).find(({ invocation }) => invocation)?.invocation;
  const receipt = readReceipt(contextOptions.env, client);
  if (receipt || !hook) return receipt ?? {};
  try {
    return accessTo({ ...contextOptions, dir: hook.dir });
  } catch {
    return { root: hook.dir, dir: hook.dir };
  }
}

function addEntries(client: Client, files: ClientFiles, contextOptions: ContextOptions): StoreAccess {
  const own = ownInvocation(contextOptions);
  const earlier = addedEarlier(client, files, contextOptions);
  setHooks(files.hooks, client.hooks, own);
  if (client.name === 'claude') wrapStatusLine(files.settings, own);
  const added = setAccess(files.settings, client, earlier, accessTo(contextOptions));
  if (!isServerNameTaken(files.mcp, client)) addServer(files.mcp, client, own);
  return added;
}

/** Nothing where the skill of that name is somebody else's. A client would load a backup that lay beside it. */
function skillEdit(client: Client, { env }: ContextOptions, text: string | undefined): FileEdit[] {
  const file = readUserFile(client.skillFile);
  return file.text === '' || isOurSkill(file.text)
    ? [{ file, text, backupAs: keptAs(env, `${client.name}-skill.md`) }]
    : [];
}

function fragments(client: Client, contextOptions: ContextOptions): Fragment[] {
  const files = openFiles(client, SettingsFile.empty);
  try {
    if (client.name === 'claude') files.settings.set(STATUS_LINE, openFiles(client).settings.table(STATUS_LINE));
  } catch {
    // Printing is the way round a file that cannot be edited, so it must not depend on one.
  }
  addEntries(client, files, contextOptions);
  const entries = fileEditsOf(files).map(({ file, text = '' }) => ({ file: file.path, text }));
  return [...entries, { file: client.skillFile, text: SKILL }];
}

function notesOnInstall(client: Client, files: ClientFiles, contextOptions: ContextOptions): (string | false)[] {
  const { root } = accessTo(contextOptions);
  const dir = files.settings.get(client.dirKey) ?? root;
  return [
    client.name === 'codex' &&
      'Codex runs no hook until you trust it. Start `codex` and accept the hooks when it asks, or open /hooks there.',
    `Restart ${client.title} sessions that are open, so that they load the skill and the MCP server.`,
    files.settings.get(['disableAllHooks']) === true &&
      `disableAllHooks is set in ${client.files.settings}. No hook runs until you take it out.`,
    isServerNameTaken(files.mcp, client) &&
      `Another MCP server is named "needs" in ${client.files.mcp}, and was kept. Rename it, and run this again.`,
    dir !== root &&
      `${client.dirKey.join('.')} in ${client.files.settings} sends the agent to another store than ${root}.`,
    !findProgram('needs', contextOptions.env.PATH) &&
      'The skill tells agents to run `needs`, which is not on your PATH. `npm install -g .` in the clone puts it there.',
  ];
}

function install(client: Client, contextOptions: ContextOptions): Outcome {
  const files = openFiles(client);
  const added = addEntries(client, files, contextOptions);
  const skill = skillEdit(client, contextOptions, SKILL);
  const edits = [...fileEditsOf(files), ...skill];
  // A sandbox can be let into a folder only if it exists, and could not create it from inside.
  ensureFolder(openContext(contextOptions).store, '');
  const changes = applyEdits(edits, false, [receiptOf(contextOptions.env, client, added)]);
  const notes = [
    ...notesOnInstall(client, files, contextOptions),
    skill.length === 0 && `${client.skillFile} is not ours, and was kept. \`needs skill\` prints ours.`,
  ];
  return { changes, notes: notes.filter((note) => note !== false) };
}

function othersPositions(files: ClientFiles): string {
  const others = installedHooks(files.hooks).filter(({ invocation }) => !invocation);
  return others.map(({ position }) => position).join();
}

function remove(client: Client, contextOptions: ContextOptions, dryRun: boolean): Outcome {
  const files = openFiles(client);
  const positions = othersPositions(files);
  setAccess(files.settings, client, addedEarlier(client, files, contextOptions), {});
  setHooks(files.hooks, [], ownInvocation(contextOptions));
  unwrapStatusLine(files.settings);
  removeServer(files.mcp, client);
  const edits = [...fileEditsOf(files), ...skillEdit(client, contextOptions, undefined)];
  const receipts = readReceipt(contextOptions.env, client) ? [receiptOf(contextOptions.env, client, {})] : [];
  const changes = applyEdits(
    edits,
    dryRun,
    receipts.map(({ path }) => ({ path, bytes: undefined })),
  );
  try {
    if (!dryRun) rmdirSync(dirname(client.skillFile));
  } catch {
    // It is gone already, or holds something of the user's.
  }
  const hasMoved = client.name === 'codex' && othersPositions(files) !== positions;
  return {
    changes,
    notes: hasMoved ? ['Other hooks have moved up in hooks.json, so Codex will ask to trust them again.'] : [],
  };
}

export function clientTarget(client: Client, contextOptions: ContextOptions): Target {
  return {
    fragments: () => fragments(client, contextOptions),
    install: () => install(client, contextOptions),
    remove: (dryRun) => remove(client, contextOptions, dryRun),
  };
}
