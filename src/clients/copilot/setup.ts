import { join } from 'node:path';
import type { Environment } from '../../system/programs/run';
import {
  allHooksDisabled,
  type Hook,
  type HookLayout,
  hooksPart,
  switchedOffNote,
  TIMEOUT,
} from '../common/setup-hooks';
import {
  type ClientSetup,
  mcpPart,
  type SetupContext,
  type SetupPlan,
  skillPart,
  versionPart,
} from '../common/setup-parts';
import { sandboxPart } from '../common/setup-sandbox';
import { copilotHome, copilotHooksFile, FORM_TOOL, PLAN_TOOL } from './names';

/** `permissionRequest` also fires for calls that show no dialog, so it serves only to tell of a call, and to end a turn. */
const EVENTS = [
  'sessionStart',
  'userPromptSubmitted',
  'preToolUse',
  'permissionRequest',
  'postToolUse',
  'postToolUseFailure',
  'notification',
  'agentStop',
  'sessionEnd',
];

const HOOKS: Hook[] = EVENTS.map((event) => ({
  event,
  args: ['copilot', '--event', event],
  // Copilot denies a tool whose `preToolUse` hook fails in any way.
  guard: event === 'preToolUse' ? 'silent' : event === 'permissionRequest' ? 'onlyStops' : 'warns',
  options: { timeoutSec: TIMEOUT, ...(event === 'preToolUse' && { matcher: `${FORM_TOOL}|${PLAN_TOOL}` }) },
}));

/** Each entry is one handler. */
const LAYOUT: HookLayout = {
  handlersOf: (entry) => [entry],
  commandIn: ({ bash }) => bash,
  entryFor: ({ options }, bash) => ({ type: 'command', bash, ...options }),
};

function switchedOff({ settings, hooksFile, inForce }: SetupContext): string | undefined {
  return allHooksDisabled([settings(hooksFile)]) ?? allHooksDisabled(inForce);
}

const hooks = hooksPart(HOOKS, { layout: LAYOUT, switchedOff, note: (plan) => switchedOffNote(switchedOff(plan)) });

/** The file is named after us, yet the person may have added hooks to it. It needs a version while it has any. */
function editHooksFile(plan: SetupPlan): void {
  const settings = plan.settings(plan.hooksFile);
  if (plan.isInstall && settings.get(['version']) === undefined) settings.set(['version'], 1);
  hooks.edit?.(plan);
  if (settings.get(['hooks']) === undefined) settings.set(['version'], undefined);
}

export function copilotSetup(env: Environment, cwd: string): ClientSetup {
  const home = copilotHome(env, cwd);
  const [file, mcpFile] = [join(home, 'settings.json'), join(home, 'mcp-config.json')];
  return {
    home,
    settingsFiles: [copilotHooksFile(env, cwd), mcpFile, file],
    layers: [join(cwd, '.github/copilot/settings.local.json'), join(cwd, '.github/copilot/settings.json'), file],
    isJsonc: true,
    parts: [
      { ...hooks, edit: editHooksFile },
      skillPart(join(home, 'skills/needs/SKILL.md')),
      mcpPart(mcpFile, ['mcpServers', 'needs'], { type: 'local' }),
      sandboxPart({ file, rootsKey: ['sandbox', 'userPolicy', 'filesystem', 'readwritePaths'] }),
      versionPart('@github/copilot', '1.0.85'),
    ],
  };
}
