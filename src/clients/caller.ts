import { basename } from 'node:path';
import type { Caller } from '../domain/caller';
import {
  ancestors,
  environmentOf,
  hasTerminal,
  isShellOrWrapper,
  type ProcessInfo,
} from '../system/programs/processes';
import type { Environment } from '../system/programs/run';
import { paneIdOf, socketOf } from '../system/programs/tmux';
import { CLIENTS, clientNamed } from './all';
import type { AgentSigns } from './client';

/**
 * Agents that have no folder here, each by the name of its program. A variable belongs here only if the agent sets it
 * for its own commands. Settings (`COPILOT_MODEL`, `AIDER_MODEL`) and what an editor or a workspace sets in every
 * terminal (`CURSOR_TRACE_ID`, `REPL_ID`, `Q_TERM`, `WINDSURF_CASCADE_TERMINAL_KIND`) would lock the person out.
 */
const OTHER_AGENTS: Record<string, string[]> = {
  aider: ['OR_APP_NAME'],
  amp: ['AMP_CURRENT_THREAD_ID'],
  antigravity: ['ANTIGRAVITY_AGENT'],
  auggie: ['AUGMENT_AGENT'],
  cline: ['CLINE_ACTIVE', 'CLINE_AGENT'],
  crush: ['CRUSH'],
  'cursor-agent': ['CURSOR_AGENT', 'CURSOR_EXTENSION_HOST_ROLE'],
  goose: ['GOOSE_TERMINAL'],
  grok: ['GROK_AGENT'],
  hermes: ['HERMES_SESSION_ID'],
  junie: ['JUNIE_SHIM_PATH'],
  kilo: ['KILO', 'KILOCODE_FEATURE'],
  kiro: ['KIRO_SESSION_ID', 'AGENT_CONTEXT_OUT'],
  openclaw: ['OPENCLAW_SHELL'],
  pi: ['PI_CODING_AGENT'],
  q: ['AWS_EXECUTION_ENV'],
  qoder: ['QODER_AGENT'],
  qwen: ['QWEN_CODE'],
  roo: ['ROO_ACTIVE'],
  trae: ['TRAE_AI_SHELL_ID'],
  windsurf: ['WINDSURF_CASCADE_TERMINAL', 'WINDSURF_CASCADE_TERMINAL_ID'],
};

/** Set by many agents, so they do not tell which. */
const SHARED_VARIABLES = ['AI_AGENT', 'AGENT'];

/** Variables with other uses too, such as a build agent's name or ssh's socket, and the values that mean an agent. */
const AGENT_VALUES: Record<string, (value: string) => boolean> = {
  AGENT: (value) =>
    /^(1|true|claude|codex|cursor|devin|droid|gemini|opencode|replit)(-code|-cli)?$/i.test(value) ||
    Object.hasOwn(OTHER_AGENTS, value.toLowerCase().replace(/-(code|cli)$/, '')),
  AI_AGENT: (value) => !/^(0|false)$/i.test(value),
  AWS_EXECUTION_ENV: (value) => /amazonq/i.test(value),
  CURSOR_EXTENSION_HOST_ROLE: (value) => value === 'agent-exec',
  GROK_AGENT: (value) => value === '1',
  OR_APP_NAME: (value) => value === 'Aider',
};

const OWN_SESSION_VARIABLE = 'NEEDS_SESSION';
const OTHERS = Object.entries(OTHER_AGENTS).map(([name, shellVariables]) => ({ name, shellVariables }));
const AGENTS: AgentSigns[] = [...CLIENTS, ...OTHERS];
const EDITOR_VARIABLES = AGENTS.flatMap(({ editorVariable }) => editorVariable ?? []);

function thoseSet(names: string[], env: Environment): string[] {
  return names.filter((name) => env[name] && (AGENT_VALUES[name]?.(env[name]) ?? true));
}

function variablesOf({ sessionVariable, shellVariables = [] }: AgentSigns): string[] {
  return sessionVariable ? [sessionVariable, ...shellVariables] : shellVariables;
}

/** Every variable of this environment that shows an agent. */
export function agentVariablesIn(env: Environment): string[] {
  const names = [OWN_SESSION_VARIABLE, ...AGENTS.flatMap(variablesOf), ...SHARED_VARIABLES, ...EDITOR_VARIABLES];
  return thoseSet(names, env);
}

/**
 * A popup has a terminal and no pane, and inherits whatever started the tmux server. An agent's shell can look the same,
 * so nothing but shells may stand between this process and the server.
 */
function isInPopup(env: Environment): boolean {
  const server = Number(/,(\d+),-?\d+$/.exec(env.TMUX ?? '')?.[1]);
  if (!server || env.TMUX_PANE || !hasTerminal()) return false;
  for (const ancestor of ancestors(env)) {
    if (!isShellOrWrapper(ancestor)) return ancestor.pid === server;
  }
  return false;
}

export function isProgramOf({ name }: AgentSigns, { words }: ProcessInfo): boolean {
  // The second word is the script, where the first is its interpreter.
  return words.slice(0, 2).some((word) => `${basename(word)}-`.replace('.', '-').startsWith(`${name}-`));
}

function isProcessOf(agent: AgentSigns, info: ProcessInfo, env: Environment): boolean {
  const ownPid = agent.pidVariable && env[agent.pidVariable];
  return isProgramOf(agent, info) || (info.pid > 1 && ownPid === String(info.pid));
}

/** The agents whose variables this ancestor lacks. An agent sets them only for its children, so it may be this ancestor. */
function endingAt(ancestor: ProcessInfo, agents: AgentSigns[], env: Environment): AgentSigns[] {
  const above = environmentOf(ancestor.pid);
  if (!above) return [];
  return agents.filter((agent) => thoseSet(variablesOf(agent), env).some((name) => above[name] !== env[name]));
}

/** A guess for when a sandbox hides the processes. An agent that gives its pid would have been found by that pid. */
function likeliest(agents: AgentSigns[]): AgentSigns | undefined {
  return agents.find(({ pidVariable }) => !pidVariable) ?? agents[0];
}

/** One agent may have started another, and then the variables of both are set. */
function nearestAgent(env: Environment): AgentSigns | undefined {
  const agents = AGENTS.filter((agent) => thoseSet(variablesOf(agent), env).length > 0);
  if (agents.length < 2 || !agents.some(({ sessionVariable }) => sessionVariable)) return agents[0];
  for (const ancestor of ancestors(env)) {
    const ended = endingAt(ancestor, agents, env);
    const named = (ended.length > 0 ? ended : agents).find((agent) => isProcessOf(agent, ancestor, env));
    if (named || ended.length > 0) return named ?? likeliest(ended);
  }
  return likeliest(agents);
}

function sessionIdOf({ sessionVariable, owningSession }: Partial<AgentSigns>, env: Environment): string {
  const id = (sessionVariable && env[sessionVariable]) ?? '';
  return id && owningSession ? owningSession(id, env) : id;
}

/** The name that a script gives its own session; empty where it gives none. */
export function ownSessionName(env: Environment): string {
  return env[OWN_SESSION_VARIABLE] ?? '';
}

/** What may be the session's id, the likeliest first, in a command of this client or else of a script. */
export function claimedSessionIds(clientName: string, env: Environment): string[] {
  const client = clientNamed(clientName);
  if (!client) return [ownSessionName(env)];
  return [sessionIdOf(client, env), ...variablesOf(client).map((name) => env[name] ?? '')];
}

/** The client that runs this command, where that client gives its commands no session id. */
export function clientWithoutSessionId(env: Environment): string | undefined {
  const agent = nearestAgent(env);
  return CLIENTS.find((client) => client === agent && !client.sessionVariable)?.name;
}

/** Who the caller is, by its environment alone. Where a session's process is among its ancestors, that counts instead. */
export function callerOf(env: Environment, host: string, cwd: string): Caller {
  const paneId = paneIdOf(env);
  const place = { host, cwd, ...(paneId && { pane: { paneId, socket: socketOf(env) } }) };
  const variables = agentVariablesIn(env);
  const isInEditor = (): boolean => variables.every((name) => EDITOR_VARIABLES.includes(name)) && hasTerminal();
  if (variables.length === 0 || isInEditor() || isInPopup(env)) return { role: 'person', sessionId: '', ...place };
  const sessionId = ownSessionName(env) || sessionIdOf(nearestAgent(env) ?? {}, env);
  return { role: 'agent', sessionId, variables, ...place };
}
