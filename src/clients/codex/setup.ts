import { join } from 'node:path';
import { warning } from '../../domain/check-result';
import { expandPath, homeOf } from '../../system/places';
import type { Environment } from '../../system/programs';
import { XDG_VARIABLES } from '../../system/settings/invocation';
import { hooksOn, hooksPart, LAST_MOMENT_TIMEOUT, TURN_EVENTS } from '../common/setup-hooks';
import { mcpPart } from '../common/setup-mcp';
import { sandboxPart } from '../common/setup-sandbox';
import { skillPart } from '../common/setup-skill';
import type { ClientSetup } from '../setup-part';
import { trustPart } from './setup-trust';

const HOOKS = [
  ...hooksOn([...TURN_EVENTS, 'PreToolUse'], 'codex'),
  ...hooksOn(['Interrupt', 'SessionEnd'], 'codex', LAST_MOMENT_TIMEOUT),
];
/** Codex gives an MCP server next to no environment, unless it is named here. */
const SERVER_VARIABLES = ['TMUX', 'TMUX_PANE', 'NEEDS_DIR', 'NEEDS_HOST', 'NEEDS_CONFIG', ...XDG_VARIABLES];

export function codexSetup(env: Environment, cwd: string): ClientSetup {
  const home = env.CODEX_HOME ? expandPath(env.CODEX_HOME, cwd, env) : join(homeOf(env), '.codex');
  const [hooksFile, file] = [join(home, 'hooks.json'), join(home, 'config.toml')];
  return {
    home,
    settingsFiles: [hooksFile, file],
    parts: [
      hooksPart(hooksFile, HOOKS, ({ settings }) => {
        const flag = ['hooks', 'codex_hooks'].find((name) => settings(file).get(['features', name]) === false);
        return flag && `features.${flag} is false in ${file}`;
      }),
      trustPart(hooksFile, file),
      skillPart('codex', join(home, 'skills/needs/SKILL.md')),
      sandboxPart({
        client: 'codex',
        home,
        file,
        hooksFile,
        rootsKey: ['sandbox_workspace_write', 'writable_roots'],
        dirKey: ['shell_environment_policy', 'set', 'NEEDS_DIR'],
        checkMode: (settings) =>
          settings.get(['sandbox_mode']) === 'read-only'
            ? warning('sandbox_mode is read-only, so the agent can ask only by MCP.', 'Set it to "workspace-write".')
            : undefined,
      }),
      mcpPart(file, ['mcp_servers', 'needs'], { env_vars: SERVER_VARIABLES }),
    ],
  };
}
