import { join } from 'node:path';
import type { Environment } from '../../system/programs';
import { XDG_VARIABLES } from '../../system/settings/invocation';
import type { SettingsFile } from '../../system/settings/settings-file';
import { hooksOn, hooksPart, LAST_MOMENT_TIMEOUT, TURN_EVENTS } from '../common/setup-hooks';
import { mcpPart } from '../common/setup-mcp';
import { skillPart } from '../common/setup-skill';
import { versionPart } from '../common/setup-version';
import type { ClientSetup } from '../setup-part';
import { codexHome, codexHooksFile } from './home';
import { codexSandboxPart } from './setup-sandbox';
import { trustPart } from './setup-trust';

const HOOKS = [
  ...hooksOn([...TURN_EVENTS, 'PreToolUse'], 'codex'),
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
