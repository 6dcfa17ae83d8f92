import { dirname, join } from 'node:path';
import { ok, warning } from '../../domain/errors';
import { SECOND } from '../../domain/time';
import { fileThatSets } from '../../system/settings/settings-file';
import { type Hook, hooksPart, TIMEOUT } from '../common/setup-hooks';
import {
  type ClientSetup,
  mcpPart,
  type SetupContext,
  type SetupPart,
  skillPart,
  versionPart,
} from '../common/setup-parts';
import { noteHowToStart } from '../common/setup-sandbox';
import { FORM_TOOL, PLAN_TOOL } from './call';

/** Gemini CLI shows this name while a hook runs, and `/hooks disable` takes it. */
const NAME = 'needs';
const HANDLER: Omit<Hook, 'event'> = {
  args: ['gemini'],
  guard: 'warnsAndStops',
  options: { name: NAME, timeout: TIMEOUT * SECOND },
};
const EVENTS = ['SessionStart', 'BeforeAgent', 'Notification', 'AfterTool', 'AfterAgent', 'SessionEnd'];
const HOOKS: Hook[] = [
  ...EVENTS.map((event) => ({ event, ...HANDLER })),
  { event: 'BeforeTool', matcher: `^(${FORM_TOOL}|${PLAN_TOOL}|run_shell_command|invoke_agent|mcp_.*)$`, ...HANDLER },
];

const HOOKS_ENABLED = ['hooksConfig', 'enabled'];
const SANDBOX = ['tools', 'sandbox'];
const TRUST_NOTE = 'Gemini CLI runs hooks only in a folder that you trust. A session in any other is not listed.';

function switchedOff({ inForce }: SetupContext): string | undefined {
  const deciding = fileThatSets(inForce, HOOKS_ENABLED);
  if (deciding?.get(HOOKS_ENABLED) === false) return `hooksConfig.enabled is false in ${deciding.file.path}`;
  const disabling = inForce.find((each) => [each.get(['hooksConfig', 'disabled'])].flat().includes(NAME));
  return disabling && `hooksConfig.disabled has "${NAME}" in ${disabling.file.path}`;
}

/** Its settings can neither give its shell a variable nor let its sandbox reach a folder. */
function storePart(file: string): SetupPart {
  return {
    name: 'sandbox',
    edit: noteHowToStart,
    check({ inForce }) {
      const deciding = fileThatSets(inForce, SANDBOX);
      if (!deciding?.get(SANDBOX)) return ok(`No sandbox is set in ${file}.`);
      const cause = `tools.sandbox is set in ${deciding.file.path}. Inside it, our hooks may not run, and asks may not reach the store.`;
      return warning(cause, 'Check that `needs status` lists such a session.');
    },
  };
}

export function geminiSetup(cwd: string, file: string): ClientSetup {
  const home = dirname(file);
  return {
    home,
    settingsFiles: [file],
    layers: [join(cwd, '.gemini/settings.json'), file],
    isJsonc: true,
    parts: [
      hooksPart(HOOKS, { switchedOff, note: () => TRUST_NOTE }),
      skillPart(join(home, 'skills/needs/SKILL.md')),
      mcpPart(file, ['mcpServers', 'needs'], {}),
      storePart(file),
      versionPart('@google/gemini-cli', '0.72.0', { isOlderUntested: true }),
    ],
  };
}
