import { join } from 'node:path';
import { ok, warning } from '../../domain/check-result';
import { orNothing } from '../../domain/errors';
import { SECOND } from '../../domain/time';
import type { Environment } from '../../system/programs';
import { SettingsFile } from '../../system/settings/settings-file';
import { type Hook, hooksPart, TIMEOUT } from '../common/setup-hooks';
import { mcpPart } from '../common/setup-mcp';
import { startWithStoreNote } from '../common/setup-sandbox';
import { skillPart } from '../common/setup-skill';
import { versionPart } from '../common/setup-version';
import type { ClientSetup, SetupInspection, SetupPart, SetupPlan } from '../setup-part';
import { FORM_TOOL, PLAN_TOOL } from './call';
import { geminiHome, geminiSettingsFile } from './home';

/** Gemini CLI shows this name while a hook runs, and `/hooks disable` takes it. */
const NAME = 'needs';
const HANDLER = { handler: 'gemini', options: { name: NAME, timeout: TIMEOUT * SECOND } };
const EVENTS = ['SessionStart', 'BeforeAgent', 'Notification', 'AfterTool', 'AfterAgent', 'SessionEnd'];
const HOOKS: Hook[] = [
  ...EVENTS.map((event) => ({ event, ...HANDLER })),
  { event: 'BeforeTool', matcher: `^(${FORM_TOOL}|${PLAN_TOOL})$`, ...HANDLER },
];

/** The settings in force, the deciding ones first. A project's file that cannot be read is not ours to report. */
type Layers = (inspection: SetupInspection) => SettingsFile[];

function decidingLayer(layers: SettingsFile[], key: string[]): { path: string; value: unknown } | undefined {
  const layer = layers.find((each) => each.get(key) !== undefined);
  return layer && { path: layer.file.path, value: layer.get(key) };
}

function switchedOff(layers: SettingsFile[]): string | undefined {
  const enabled = decidingLayer(layers, ['hooksConfig', 'enabled']);
  if (enabled?.value === false) return `hooksConfig.enabled is false in ${enabled.path}`;
  const disabling = layers.find((each) => [each.get(['hooksConfig', 'disabled'])].flat().includes(NAME));
  return disabling && `hooksConfig.disabled has "${NAME}" in ${disabling.file.path}`;
}

function geminiHooksPart(file: string, layers: Layers): SetupPart {
  const part = hooksPart(file, HOOKS, (inspection) => switchedOff(layers(inspection)));
  const install = (plan: SetupPlan): void => {
    part.install?.(plan);
    plan.notes.push('Gemini CLI runs hooks only in a folder that you trust. A session in any other is not listed.');
  };
  return { ...part, install };
}

/** Its settings can neither give its shell a variable nor let its sandbox reach a folder. */
function storePart(file: string, layers: Layers): SetupPart {
  return {
    name: 'sandbox',
    install({ storeAccess, notes }) {
      const { dir } = storeAccess();
      if (dir) notes.push(startWithStoreNote('gemini', dir));
    },
    check(inspection) {
      const { path, value } = decidingLayer(layers(inspection), ['tools', 'sandbox']) ?? {};
      if (!value) return ok(`No sandbox is set in ${file}.`);
      const cause = `tools.sandbox is set in ${path}. Inside it, our hooks may not run, and asks may not reach the store.`;
      return warning(cause, 'Check that `needs status` lists such a session.');
    },
  };
}

export function geminiSetup(env: Environment, cwd: string): ClientSetup {
  const [home, file] = [geminiHome(env, cwd), geminiSettingsFile(env, cwd)];
  const layers: Layers = ({ settings }) =>
    [orNothing(() => SettingsFile.read(join(cwd, '.gemini/settings.json'), true)) ?? [], settings(file)].flat();
  return {
    home,
    settingsFiles: [file],
    isJsonc: true,
    parts: [
      geminiHooksPart(file, layers),
      skillPart('gemini', join(home, 'skills/needs/SKILL.md')),
      mcpPart(file, ['mcpServers', 'needs'], {}),
      storePart(file, layers),
      versionPart({
        program: 'gemini',
        npmPackage: '@google/gemini-cli',
        oldest: '0.72.0',
        isOlderUntested: true,
        hooksFile: file,
      }),
    ],
  };
}
