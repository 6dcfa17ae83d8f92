import { join } from 'node:path';
import { expandPath, homeOf } from '../../system/places';
import type { Environment } from '../../system/programs';

export function copilotHome(env: Environment, cwd = homeOf(env)): string {
  return env.COPILOT_HOME ? expandPath(env.COPILOT_HOME, cwd, env) : join(homeOf(env), '.copilot');
}

export function copilotHooksFile(env: Environment, cwd: string): string {
  return join(copilotHome(env, cwd), 'hooks', 'needs.json');
}

/** Holds a folder for each session, named by its id. */
export function sessionsFolder(env: Environment): string {
  return join(copilotHome(env), 'session-state');
}

export function transcriptOf(sessionId: string, env: Environment): string {
  return join(sessionsFolder(env), sessionId, 'events.jsonl');
}
