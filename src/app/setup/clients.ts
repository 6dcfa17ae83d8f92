import { join } from 'node:path';
import { SECOND, WEEK } from '../../domain/time';
import { expandPath, homeOf } from '../../system/places';
import type { ContextOptions } from '../context/context';
import { XDG_VARIABLES } from './invocation';

/** One handler of ours in a client's hooks. */
export interface Hook {
  event: string;
  /** The word after `needs hook`. */
  handler: string;
  matcher?: string;
  /** Time-outs are in seconds. */
  options: { timeout: number; asyncRewake?: true };
}

/** Where a coding client keeps each thing that we install. */
export interface Client {
  name: 'claude' | 'codex';
  title: string;
  home: string;
  files: { hooks: string; settings: string; mcp: string };
  skillFile: string;
  hooks: Hook[];
  /** In the settings: the folders that its sandbox may write to, and the store that its shell commands are told. */
  rootsKey: string[];
  dirKey: string[];
  serverKey: string[];
  /** What its entry for an MCP server has besides the command. */
  serverOptions: Record<string, unknown>;
}

const TIMEOUT = 30;
/** The most that Codex allows as it interrupts or ends. */
const LAST_MOMENT_TIMEOUT = 3;
const WAKE = { handler: 'wake', options: { timeout: WEEK / SECOND, asyncRewake: true } } as const;
const SHARED_EVENTS = ['SessionStart', 'UserPromptSubmit', 'PermissionRequest', 'PostToolUse', 'Stop'];

function hooksOn(events: string[], handler: string, timeout: number): Hook[] {
  return events.map((event) => ({ event, handler, options: { timeout } }));
}

export function claudeClient({ env, cwd }: ContextOptions): Client {
  const named = env.CLAUDE_CONFIG_DIR && expandPath(env.CLAUDE_CONFIG_DIR, cwd, env);
  const home = named || join(homeOf(env), '.claude');
  const settings = join(home, 'settings.json');
  const events = [...SHARED_EVENTS, 'PostToolUseFailure', 'PostToolBatch', 'Notification', 'StopFailure'];
  return {
    name: 'claude',
    title: 'Claude Code',
    home,
    files: { hooks: settings, settings, mcp: join(named || homeOf(env), '.claude.json') },
    skillFile: join(home, 'skills/needs/SKILL.md'),
    hooks: [
      ...hooksOn([...events, 'SubagentStop'], 'claude', TIMEOUT),
      ...hooksOn(['SessionEnd'], 'claude', LAST_MOMENT_TIMEOUT),
      { event: 'PreToolUse', handler: 'claude', matcher: 'AskUserQuestion', options: { timeout: TIMEOUT } },
      { event: 'Stop', ...WAKE },
      // Such a session has open needs already, and sits idle before its first Stop.
      { event: 'SessionStart', matcher: 'resume|clear', ...WAKE },
    ],
    rootsKey: ['sandbox', 'filesystem', 'allowWrite'],
    dirKey: ['env', 'NEEDS_DIR'],
    serverKey: ['mcpServers', 'needs'],
    serverOptions: { type: 'stdio' },
  };
}

export function codexClient({ env, cwd }: ContextOptions): Client {
  const home = env.CODEX_HOME ? expandPath(env.CODEX_HOME, cwd, env) : join(homeOf(env), '.codex');
  const settings = join(home, 'config.toml');
  return {
    name: 'codex',
    title: 'Codex',
    home,
    files: { hooks: join(home, 'hooks.json'), settings, mcp: settings },
    skillFile: join(home, 'skills/needs/SKILL.md'),
    hooks: [
      ...hooksOn([...SHARED_EVENTS, 'PreToolUse'], 'codex', TIMEOUT),
      ...hooksOn(['Interrupt', 'SessionEnd'], 'codex', LAST_MOMENT_TIMEOUT),
    ],
    rootsKey: ['sandbox_workspace_write', 'writable_roots'],
    dirKey: ['shell_environment_policy', 'set', 'NEEDS_DIR'],
    serverKey: ['mcp_servers', 'needs'],
    // Codex gives a server next to no environment, unless it is named here.
    serverOptions: { env_vars: ['TMUX', 'TMUX_PANE', 'NEEDS_DIR', 'NEEDS_HOST', 'NEEDS_CONFIG', ...XDG_VARIABLES] },
  };
}
