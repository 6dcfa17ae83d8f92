import { join } from 'node:path';
import { warning } from '../../domain/check-result';
import type { Environment } from '../../system/programs';
import { XDG_VARIABLES } from '../../system/settings/invocation';
import { hooksOn, hooksPart, installedHooks, LAST_MOMENT_TIMEOUT, TURN_EVENTS } from '../common/setup-hooks';
import { mcpPart } from '../common/setup-mcp';
import { skillPart } from '../common/setup-skill';
import { versionPart } from '../common/setup-version';
import type { ClientSetup, SetupInspection, SetupPart } from '../setup-part';
import { codexHome, codexHooksFile } from './home';
import { codexSandboxPart } from './setup-sandbox';
import { trustPart } from './setup-trust';

const ESSENTIAL_HOOKS = [
  ...hooksOn([...TURN_EVENTS, 'PreToolUse'], 'codex'),
  ...hooksOn(['Interrupt', 'SessionEnd'], 'codex', LAST_MOMENT_TIMEOUT),
];
const HOOKS = [...ESSENTIAL_HOOKS, ...hooksOn(['SubagentStop'], 'codex')];
/** Codex gives an MCP server next to no environment, unless it is named here. */
const SERVER_VARIABLES = ['TMUX', 'TMUX_PANE', 'NEEDS_DIR', 'NEEDS_HOST', 'NEEDS_CONFIG', ...XDG_VARIABLES];

/** An earlier release installed no SubagentStop. All else works without it, so that is only a warning. */
function codexHooksPart(hooksFile: string, file: string): SetupPart {
  const switchedOff = ({ settings }: SetupInspection): string | undefined => {
    const flag = ['hooks', 'codex_hooks'].find((name) => settings(file).get(['features', name]) === false);
    return flag && `features.${flag} is false in ${file}`;
  };
  const part = hooksPart(hooksFile, HOOKS, switchedOff);
  return {
    ...part,
    check(inspection) {
      const ours = installedHooks(inspection.settings(hooksFile)).filter(({ invocation }) => invocation);
      if (ours.length === 0 || ours.some(({ event }) => event === 'SubagentStop')) return part.check(inspection);
      const cause = `${hooksFile} has no hook for SubagentStop, so a subagent's dialog can stay listed after it has gone.`;
      return [
        hooksPart(hooksFile, ESSENTIAL_HOOKS, switchedOff).check(inspection),
        warning(cause, inspection.mend),
      ].flat();
    },
  };
}

export function codexSetup(env: Environment, cwd: string): ClientSetup {
  const home = codexHome(env, cwd);
  const [hooksFile, file] = [codexHooksFile(env, cwd), join(home, 'config.toml')];
  return {
    home,
    settingsFiles: [hooksFile, file],
    parts: [
      codexHooksPart(hooksFile, file),
      trustPart(hooksFile, file),
      skillPart('codex', join(home, 'skills/needs/SKILL.md')),
      codexSandboxPart(home, file, hooksFile),
      mcpPart(file, ['mcp_servers', 'needs'], { env_vars: SERVER_VARIABLES }),
      versionPart({ program: 'codex', npmPackage: '@openai/codex', oldest: '0.150.0', hooksFile }),
    ],
  };
}
