import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { findProgram } from '../../system/agent-settings/find-program';
import { expandPath } from '../../system/places';
import { realPathOf } from '../../system/work-files';
import { type ClientFiles, openFiles } from '../setup/client-files';
import type { Client, Hook } from '../setup/clients';
import { type Installed, installedHooks } from '../setup/hooks';
import { isServerNameTaken, serverInvocation } from '../setup/mcp-server';
import { SettingsFile } from '../setup/settings-file';
import { isOurSkill, SKILL } from '../setup/skill';
import { STATUS_LINE, statusLineInvocation } from '../setup/status-line';
import { readUserFile } from '../setup/user-file';
import { trustResult } from './codex-trust';
import { faultOfEntry, setupMend } from './entry';
import { broken, examine, type Finding, ok, type Patient, type Result, skipped, warning } from './finding';

interface Visit {
  patient: Patient;
  client: Client;
  files: ClientFiles;
  /** The mend for most things. */
  setUp: string;
}

/** Claude Code's settings as they apply in this directory, the strongest first. A project's own faults are not ours. */
function claudeLayers({ patient, files }: Visit): SettingsFile[] {
  const inProject = ['settings.local.json', 'settings.json'].flatMap((name) => {
    try {
      return [SettingsFile.read(join(patient.contextOptions.cwd, '.claude', name))];
    } catch {
      return [];
    }
  });
  return [...inProject, files.settings];
}

function switchedOff(visit: Visit): Result | undefined {
  if (visit.client.name === 'claude') {
    const layer = claudeLayers(visit).find((each) => each.get(['disableAllHooks']) !== undefined);
    if (layer?.get(['disableAllHooks']) !== true) return undefined;
    return broken(`disableAllHooks is set in ${layer.file.path}, so no hook runs.`, 'Take that setting out.');
  }
  const { settings } = visit.files;
  const flag = ['hooks', 'codex_hooks'].find((name) => settings.get(['features', name]) === false);
  return flag
    ? broken(`features.${flag} is false in ${settings.file.path}, so no hook runs.`, 'Take that setting out.')
    : undefined;
}

function serves({ event, invocation, handler }: Installed, hook: Hook): boolean {
  return (
    event === hook.event && invocation?.args[1] === hook.handler && handler.asyncRewake === hook.options.asyncRewake
  );
}

function hooksResult(visit: Visit): Result[] {
  const { patient, client, files, setUp } = visit;
  const installed = installedHooks(files.hooks);
  const missing = client.hooks.filter((hook) => !installed.some((each) => serves(each, hook)));
  const names = missing.map(({ event, handler }) => (handler === client.name ? event : `${event} (${handler})`));
  const which = missing.length === client.hooks.length ? 'of ours' : `for ${names.join(', ')}`;
  const stale = installed
    .flatMap(
      ({ invocation }) =>
        (invocation && faultOfEntry(patient, { target: client.name, what: 'A hook', invocation })) ?? [],
    )
    .sort((a, b) => Number(b.status === 'broken') - Number(a.status === 'broken'));
  const absent = missing.length > 0 ? broken(`${client.files.hooks} has no hooks ${which}.`, setUp) : undefined;
  const faults = [absent, stale[0], switchedOff(visit)].filter((fault) => fault !== undefined);
  return faults.length > 0 ? faults : [ok(`All ${client.hooks.length} are in ${client.files.hooks}.`)];
}

function skillResult({ client: { skillFile }, setUp }: Visit): Result {
  const { text } = readUserFile(skillFile);
  if (text === SKILL) return ok(`${skillFile} is up to date.`);
  if (text === '') return broken(`${skillFile} is missing, so the agent does not know how to ask.`, setUp);
  if (isOurSkill(text)) return warning(`${skillFile} differs from this version's.`, setUp);
  return warning(`${skillFile} is not ours.`, `Move it away. ${setUp}`);
}

function serverResult({ patient, client, files: { mcp }, setUp }: Visit): Result {
  const { path } = mcp.file;
  if (isServerNameTaken(mcp, client))
    return warning(`Another server is named "needs" in ${path}.`, `Rename it. ${setUp}`);
  const invocation = serverInvocation(mcp, client);
  if (!invocation) return broken(`${path} has no MCP server of ours.`, setUp);
  if (mcp.get([...client.serverKey, 'enabled']) === false) {
    return warning(`The server is switched off in ${path}.`, 'Take `enabled = false` out.');
  }
  return faultOfEntry(patient, { target: client.name, what: 'The server', invocation }) ?? ok(`It is in ${path}.`);
}

function sandboxResult({ patient: { context, contextOptions }, client, files: { settings }, setUp }: Visit): Result {
  if (!context) return skipped('Not checked: no store could be opened.');
  const { root } = context.store;
  const real = (path: string): string => realPathOf(expandPath(path, client.home, contextOptions.env));
  const isAbove = (folder: unknown): boolean =>
    typeof folder === 'string' && join(real(root), '/').startsWith(join(real(folder), '/'));
  if (!settings.list(client.rootsKey).some(isAbove)) {
    return broken(`${client.rootsKey.join('.')} does not list ${root}, so a sandboxed agent cannot ask.`, setUp);
  }
  const dir = settings.get(client.dirKey);
  if (typeof dir === 'string' && real(dir) !== real(root)) {
    const message = `${client.dirKey.join('.')} in ${settings.file.path} sends the agent's asks to ${dir}, not ${root}.`;
    return broken(message, 'Take that setting out, or use that store here too.');
  }
  if (settings.get(['sandbox_mode']) !== 'read-only') return ok(`It may write to ${root}.`);
  return warning('sandbox_mode is read-only, so the agent can ask only by MCP.', 'Set it to "workspace-write".');
}

function statusLineResult(visit: Visit): Result {
  const { patient, client, files, setUp } = visit;
  const layer = claudeLayers(visit).find((each) => each.get(STATUS_LINE) !== undefined) ?? files.settings;
  const invocation = statusLineInvocation(layer);
  if (invocation) {
    const fault = faultOfEntry(patient, { target: client.name, what: 'The status line', invocation });
    return fault ?? ok('It records quota, context use and cost.');
  }
  const isUsers = layer.file.path === files.settings.file.path;
  const mend = isUsers ? setUp : 'Wrap that command with `needs hook statusline --wrap COMMAND`.';
  return warning(`The status line in ${layer.file.path} is not ours, so quota and cost stay unknown.`, mend);
}

function isInstalled({ contextOptions }: Patient, { name, home, files }: Client): boolean {
  return existsSync(home) || existsSync(files.mcp) || findProgram(name, contextOptions.env.PATH) !== undefined;
}

export function clientFindings(patient: Patient, client: Client): Finding[] {
  const { name, title } = client;
  if (!isInstalled(patient, client)) {
    return examine(name, () =>
      skipped(`${title} is not installed.`, `If you install it, run \`needs setup ${name}\`.`),
    );
  }
  const unreadable = examine(`${name}.settings`, () => openFiles(client) && []);
  if (unreadable.length > 0) return unreadable;
  const visit = { patient, client, files: openFiles(client), setUp: setupMend(patient, name) };
  return [
    ...examine(`${name}.hooks`, () => hooksResult(visit)),
    ...(name === 'codex' ? examine('codex.trust', () => trustResult(visit.files)) : []),
    ...examine(`${name}.skill`, () => skillResult(visit)),
    ...examine(`${name}.mcp`, () => serverResult(visit)),
    ...examine(`${name}.sandbox`, () => sandboxResult(visit)),
    ...(name === 'claude' ? examine('claude.statusLine', () => statusLineResult(visit)) : []),
  ];
}
