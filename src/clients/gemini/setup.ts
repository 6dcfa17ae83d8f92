import { dirname, join } from 'node:path';
import { ok, warning } from '../../domain/errors';
import { SECOND } from '../../domain/time';
import { fileThatSets, readableSettings, type SettingsFile } from '../../system/settings/settings-file';
import { skillPart } from '../common/setup-files';
import { type Hook, hooksPart, TIMEOUT } from '../common/setup-hooks';
import { mcpPart } from '../common/setup-mcp';
import { startWithStoreNote } from '../common/setup-sandbox';
import { versionPart } from '../common/setup-version';
import { type ClientSetup, extended, type SetupInspection, type SetupPart } from '../setup-part';
import { FORM_TOOL, PLAN_TOOL } from './call';

/** Gemini CLI shows this name while a hook runs, and `/hooks disable` takes it. */
const NAME = 'needs';
const HANDLER = { args: ['gemini'], options: { name: NAME, timeout: TIMEOUT * SECOND } };
const EVENTS = ['SessionStart', 'BeforeAgent', 'Notification', 'AfterTool', 'AfterAgent', 'SessionEnd'];
const HOOKS: Hook[] = [
  ...EVENTS.map((event) => ({ event, ...HANDLER })),
  { event: 'BeforeTool', matcher: `^(${FORM_TOOL}|${PLAN_TOOL})$`, ...HANDLER },
];

/** The settings in force, the deciding ones first. */
type Layers = (inspection: SetupInspection) => SettingsFile[];

const HOOKS_ENABLED = ['hooksConfig', 'enabled'];
const SANDBOX = ['tools', 'sandbox'];
const TRUST_NOTE = 'Gemini CLI runs hooks only in a folder that you trust. A session in any other is not listed.';

function switchedOff(layers: SettingsFile[]): string | undefined {
  const deciding = fileThatSets(layers, HOOKS_ENABLED);
  if (deciding?.get(HOOKS_ENABLED) === false) return `hooksConfig.enabled is false in ${deciding.file.path}`;
  const disabling = layers.find((each) => [each.get(['hooksConfig', 'disabled'])].flat().includes(NAME));
  return disabling && `hooksConfig.disabled has "${NAME}" in ${disabling.file.path}`;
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
      const deciding = fileThatSets(layers(inspection), SANDBOX);
      if (!deciding?.get(SANDBOX)) return ok(`No sandbox is set in ${file}.`);
      const cause = `tools.sandbox is set in ${deciding.file.path}. Inside it, our hooks may not run, and asks may not reach the store.`;
      return warning(cause, 'Check that `needs status` lists such a session.');
    },
  };
}

export function geminiSetup(cwd: string, file: string): ClientSetup {
  const home = dirname(file);
  const ofProject = join(cwd, '.gemini/settings.json');
  const layers: Layers = ({ settings }) => [...readableSettings([ofProject], true), settings(file)];
  const hooks = hooksPart(file, HOOKS, (inspection) => switchedOff(layers(inspection)));
  return {
    home,
    settingsFiles: [file],
    isJsonc: true,
    parts: [
      extended(hooks, { install: ({ notes }) => notes.push(TRUST_NOTE) }),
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
