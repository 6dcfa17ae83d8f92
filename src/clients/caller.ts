import type { Caller } from '../domain/caller';
import type { Environment } from '../system/programs';
import { CLIENTS } from './all';

/** Set by agents that have no folder here. */
const OTHER_AGENT_VARIABLES = ['GEMINI_CLI'];
const SESSION_VARIABLES = ['NEEDS_SESSION', ...CLIENTS.flatMap(({ sessionVariable }) => sessionVariable ?? [])];

export const AGENT_VARIABLES = [
  ...SESSION_VARIABLES,
  ...CLIENTS.flatMap(({ shellVariables = [] }) => shellVariables),
  ...OTHER_AGENT_VARIABLES,
];

export function callerOf(env: Environment, host: string, cwd: string): Caller {
  const role = AGENT_VARIABLES.some((name) => env[name]) ? 'agent' : 'person';
  const sessionId = SESSION_VARIABLES.map((name) => env[name]).find(Boolean) ?? '';
  return { role, sessionId, host, cwd };
}
