import type { Identity } from './needs/ids';

/** Who is running the command, and where. */
export interface Caller {
  role: 'person' | 'agent';
  /** Empty for the person, and for an agent that does not tell its session. */
  sessionId: string;
  host: string;
  cwd: string;
  /** What a long-running server has filed. A hook may have stamped a session on these that the server cannot know. */
  filed?: readonly (Identity & { digest: string })[];
}

const SESSION_VARIABLES = ['NEEDS_SESSION', 'CLAUDE_CODE_SESSION_ID', 'CODEX_THREAD_ID'];
export const AGENT_VARIABLES = [...SESSION_VARIABLES, 'CLAUDECODE', 'GEMINI_CLI'];

export function callerOf(env: Readonly<Record<string, string | undefined>>, host: string, cwd: string): Caller {
  const role = AGENT_VARIABLES.some((name) => env[name]) ? 'agent' : 'person';
  const sessionId = SESSION_VARIABLES.map((name) => env[name]).find(Boolean) ?? '';
  return { role, sessionId, host, cwd };
}
