import { join } from 'node:path';
import { textIn } from '../../domain/shape/values';
import type { Environment } from '../../system/programs/run';
import { readableSettings } from '../../system/settings/settings-file';
import { skillPart } from '../common/setup-files';
import {
  allHooksDisabled,
  type Hook,
  type HookLayout,
  hooksPart,
  noteSwitchedOff,
  TIMEOUT,
} from '../common/setup-hooks';
import { mcpPart } from '../common/setup-mcp';
import { sandboxPart } from '../common/setup-sandbox';
import { versionPart } from '../common/setup-version';
import type { ClientSetup, SetupPart } from '../setup-part';
import { copilotHome, copilotHooksFile, FORM_TOOL, PLAN_TOOL } from './names';

/** Not `permissionRequest`, which also fires for calls that show no dialog. */
const EVENTS = [
  'sessionStart',
  'userPromptSubmitted',
  'preToolUse',
  'postToolUse',
  'postToolUseFailure',
  'notification',
  'agentStop',
  'sessionEnd',
];
/** Copilot denies a tool whose `preToolUse` hook fails, as ours would once `needs` or Node has gone. */
const NEVER_FAILS = ' || true';

const HOOKS: Hook[] = EVENTS.map((event) => ({
  event,
  args: ['copilot', '--event', event],
  options: { timeoutSec: TIMEOUT, ...(event === 'preToolUse' && { matcher: `${FORM_TOOL}|${PLAN_TOOL}` }) },
}));

/** Each entry is one handler. */
const LAYOUT: HookLayout = {
  handlersOf: (entry) => [entry],
  commandIn: ({ bash }) => (textIn(bash).endsWith(NEVER_FAILS) ? textIn(bash).slice(0, -NEVER_FAILS.length) : bash),
  entryFor: ({ event, options }, command) => ({
    type: 'command',
    bash: event === 'preToolUse' ? command + NEVER_FAILS : command,
    ...options,
  }),
};

/** The file is named after us, yet the person may have added hooks to it. `layers` are the settings, strongest first. */
function copilotHooksPart(file: string, layers: string[]): SetupPart {
  const switchedOff = (): string | undefined =>
    allHooksDisabled(readableSettings([file], true)) ?? allHooksDisabled(readableSettings(layers, true));
  const part = hooksPart(file, HOOKS, switchedOff, LAYOUT);
  return {
    ...part,
    install(plan) {
      if (plan.settings(file).get(['version']) === undefined) plan.settings(file).set(['version'], 1);
      part.install?.(plan);
      noteSwitchedOff(plan, switchedOff());
    },
    remove(plan) {
      part.remove?.(plan);
      if (plan.settings(file).get(['hooks']) === undefined) plan.settings(file).set(['version'], undefined);
    },
  };
}

export function copilotSetup(env: Environment, cwd: string): ClientSetup {
  const [home, hooksFile] = [copilotHome(env, cwd), copilotHooksFile(env, cwd)];
  const [file, mcpFile] = [join(home, 'settings.json'), join(home, 'mcp-config.json')];
  const ofProject = ['settings.local.json', 'settings.json'].map((name) => join(cwd, '.github/copilot', name));
  const rootsKey = ['sandbox', 'userPolicy', 'filesystem', 'readwritePaths'];
  return {
    home,
    settingsFiles: [hooksFile, mcpFile, file],
    isJsonc: true,
    parts: [
      copilotHooksPart(hooksFile, [...ofProject, file]),
      skillPart('copilot', join(home, 'skills/needs/SKILL.md')),
      mcpPart(mcpFile, ['mcpServers', 'needs'], { type: 'local' }),
      sandboxPart({ client: 'copilot', home, file, hooksFile, rootsKey }),
      versionPart({ program: 'copilot', npmPackage: '@github/copilot', oldest: '1.0.85', hooksFile }),
    ],
  };
}
