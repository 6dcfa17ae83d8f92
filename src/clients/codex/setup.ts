import { join } from 'node:path';
import { broken, type CheckResult, ok, skipped } from '../../domain/errors';
import { canonical, sha256 } from '../../domain/hash';
import { realPathOf } from '../../system/files/work-files';
import type { Environment } from '../../system/programs/run';
import { XDG_VARIABLES } from '../../system/settings/invocation';
import { SettingsFile } from '../../system/settings/settings-file';
import { skillPart } from '../common/setup-files';
import { hooksOn, hooksPart, type Installed, installedHooks, LAST_MOMENT_TIMEOUT } from '../common/setup-hooks';
import { mcpPart } from '../common/setup-mcp';
import { versionPart } from '../common/setup-version';
import type { ClientSetup, SetupPart } from '../setup-part';
import { codexHome, codexHooksFile } from './home';
import { codexSandboxPart } from './setup-sandbox';

const DEFAULT_TIMEOUT = 600;

function labelOf(event: string): string {
  return event.replace(/\B[A-Z]/g, '_$&').toLowerCase();
}

/** What Codex stores when the person trusts a handler. We only compare it: trust is theirs to give. */
function hashOf({ event, matcher, handler: { command, timeout = DEFAULT_TIMEOUT, statusMessage } }: Installed): string {
  const hooks = [{ type: 'command', command, timeout, async: false, statusMessage }];
  return `sha256:${sha256(canonical({ event_name: labelOf(event), matcher, hooks }))}`;
}

function checkTrust(hooks: SettingsFile, settings: SettingsFile): CheckResult {
  const ours = installedHooks(hooks).filter(({ invocation }) => invocation);
  if (ours.length === 0) return skipped('There are no hooks of ours to trust.');
  const states = Object.keys(settings.table(['hooks', 'state']));
  const stateOf = ({ event, position }: Installed): Record<string, unknown> => {
    const ending = `:${labelOf(event)}:${position}`;
    const isFor = (key: string): boolean =>
      key.endsWith(ending) && realPathOf(key.slice(0, -ending.length)) === realPathOf(hooks.file.path);
    const key = states.find(isFor);
    return key ? settings.table(['hooks', 'state', key]) : {};
  };
  const eventsWhere = (test: (hook: Installed) => boolean): string =>
    ours
      .filter(test)
      .map(({ event }) => event)
      .join(', ');
  const untrusted = eventsWhere((hook) => stateOf(hook).trusted_hash !== hashOf(hook));
  if (untrusted) {
    const mend = 'Start `codex` and accept the hooks when it asks, or open /hooks there.';
    return broken(`These hooks are not trusted as they stand, so Codex does not run them: ${untrusted}.`, mend);
  }
  const disabled = eventsWhere((hook) => stateOf(hook).enabled === false);
  if (disabled) return broken(`These hooks are switched off: ${disabled}.`, 'Switch them on under /hooks in Codex.');
  return ok('The hooks are trusted.');
}

function othersPositions(hooks: SettingsFile): string {
  return installedHooks(hooks)
    .flatMap(({ invocation, position }) => (invocation ? [] : position))
    .join();
}

/** Codex runs a hook only once the person has trusted it, and files that trust under the hook's position. */
function trustPart(hooksFile: string, configFile: string): SetupPart {
  return {
    name: 'trust',
    install({ notes }) {
      notes.push(
        'Codex runs no hook until you trust it. Start `codex` and accept the hooks when it asks, or open /hooks there.',
      );
    },
    remove({ settings, notes }) {
      const hasMoved =
        othersPositions(settings(hooksFile)) !== othersPositions(new SettingsFile(settings(hooksFile).file));
      if (hasMoved) notes.push('Other hooks have moved up in hooks.json, so Codex will ask to trust them again.');
    },
    check: ({ settings }) => checkTrust(settings(hooksFile), settings(configFile)),
  };
}

const HOOKS = [
  ...hooksOn(['SessionStart', 'UserPromptSubmit', 'PermissionRequest', 'PostToolUse', 'Stop', 'PreToolUse'], 'codex'),
  ...hooksOn(['Interrupt', 'SessionEnd'], 'codex', LAST_MOMENT_TIMEOUT),
  ...hooksOn(['SubagentStop'], 'codex'),
];
/** Codex gives an MCP server next to no environment, unless it is named here. */
const SERVER_VARIABLES = ['TMUX', 'TMUX_PANE', 'NEEDS_DIR', 'NEEDS_HOST', 'NEEDS_CONFIG', ...XDG_VARIABLES];

function switchedOff(config: SettingsFile): string | undefined {
  const flag = ['hooks', 'codex_hooks'].find((name) => config.get(['features', name]) === false);
  return flag && `features.${flag} is false in ${config.file.path}`;
}

export function codexSetup(env: Environment, cwd: string): ClientSetup {
  const home = codexHome(env, cwd);
  const [hooksFile, file] = [codexHooksFile(env, cwd), join(home, 'config.toml')];
  return {
    home,
    settingsFiles: [hooksFile, file],
    parts: [
      hooksPart(hooksFile, HOOKS, ({ settings }) => switchedOff(settings(file))),
      trustPart(hooksFile, file),
      skillPart('codex', join(home, 'skills/needs/SKILL.md')),
      codexSandboxPart(home, file, hooksFile),
      mcpPart(file, ['mcp_servers', 'needs'], { env_vars: SERVER_VARIABLES }),
      versionPart({ program: 'codex', npmPackage: '@openai/codex', oldest: '0.150.0', hooksFile }),
    ],
  };
}
