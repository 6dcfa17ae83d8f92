import type { AgentSigns } from './client';

/**
 * Agents that have no folder here, each by the name of its program. A variable belongs here only if the agent sets it
 * for its own commands. Settings (`COPILOT_MODEL`, `AIDER_MODEL`) and what an editor or a workspace sets in every
 * terminal (`CURSOR_TRACE_ID`, `REPL_ID`, `Q_TERM`, `WINDSURF_CASCADE_TERMINAL_KIND`) would lock the person out.
 */
export const OTHER_AGENTS: AgentSigns[] = [
  { name: 'aider', shellVariables: ['OR_APP_NAME'] },
  { name: 'amp', shellVariables: ['AMP_CURRENT_THREAD_ID'] },
  { name: 'antigravity', shellVariables: ['ANTIGRAVITY_AGENT'] },
  { name: 'auggie', shellVariables: ['AUGMENT_AGENT'] },
  { name: 'cline', shellVariables: ['CLINE_ACTIVE', 'CLINE_AGENT'] },
  { name: 'crush', shellVariables: ['CRUSH'] },
  { name: 'cursor-agent', shellVariables: ['CURSOR_AGENT', 'CURSOR_EXTENSION_HOST_ROLE'] },
  { name: 'goose', shellVariables: ['GOOSE_TERMINAL'] },
  { name: 'grok', shellVariables: ['GROK_AGENT'] },
  { name: 'hermes', shellVariables: ['HERMES_SESSION_ID'] },
  { name: 'junie', shellVariables: ['JUNIE_SHIM_PATH'] },
  { name: 'kilo', shellVariables: ['KILO', 'KILOCODE_FEATURE'] },
  { name: 'kiro', shellVariables: ['KIRO_SESSION_ID', 'AGENT_CONTEXT_OUT'] },
  { name: 'openclaw', shellVariables: ['OPENCLAW_SHELL'] },
  { name: 'pi', shellVariables: ['PI_CODING_AGENT'] },
  { name: 'q', shellVariables: ['AWS_EXECUTION_ENV'] },
  { name: 'qoder', shellVariables: ['QODER_AGENT'] },
  { name: 'qwen', shellVariables: ['QWEN_CODE'] },
  { name: 'roo', shellVariables: ['ROO_ACTIVE'] },
  { name: 'trae', shellVariables: ['TRAE_AI_SHELL_ID'] },
  { name: 'windsurf', shellVariables: ['WINDSURF_CASCADE_TERMINAL', 'WINDSURF_CASCADE_TERMINAL_ID'] },
];

/** Set by many agents, so they do not tell which. */
export const SHARED_VARIABLES = ['AI_AGENT', 'AGENT'];

/** Variables with other uses too, such as a build agent's name or ssh's socket, and the values that mean an agent. */
export const AGENT_VALUES: Record<string, (value: string) => boolean> = {
  AGENT: (value) =>
    /^(1|true|claude|codex|cursor|devin|droid|gemini|opencode|replit)(-code|-cli)?$/i.test(value) ||
    OTHER_AGENTS.some(({ name }) => name === value.toLowerCase().replace(/-(code|cli)$/, '')),
  AI_AGENT: (value) => !/^(0|false)$/i.test(value),
  AWS_EXECUTION_ENV: (value) => /amazonq/i.test(value),
  CURSOR_EXTENSION_HOST_ROLE: (value) => value === 'agent-exec',
  GROK_AGENT: (value) => value === '1',
  OR_APP_NAME: (value) => value === 'Aider',
};
