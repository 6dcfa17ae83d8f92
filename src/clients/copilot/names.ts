import { join } from 'node:path';
import type { ToolCall } from '../../domain/sessions/transitions';
import { mappingIn, textIn } from '../../domain/shape/values';
import { expandPath, homeOf } from '../../system/files/places';
import type { Environment } from '../../system/programs/run';
import type { Payload } from '../client';
import { toolCall } from '../common/hook-protocol';

// What Copilot CLI calls its tools and its files.

export const FORM_TOOL = 'ask_user';
export const PLAN_TOOL = 'exit_plan_mode';

/** What a tool works on. */
export function targetOf(input: Payload): string {
  return textIn(input.command) || textIn(input.path) || textIn(input.url);
}

export function callOf(tool: unknown, input: unknown, subagent: unknown): ToolCall {
  return toolCall(tool, targetOf(mappingIn(input)), subagent, input);
}

export function copilotHome(env: Environment, cwd = homeOf(env)): string {
  return expandPath(env.COPILOT_HOME || '~/.copilot', cwd, env);
}

export function copilotHooksFile(env: Environment, cwd: string): string {
  return join(copilotHome(env, cwd), 'hooks', 'needs.json');
}

/** It has a folder for each session, named by its id. */
export function sessionsFolder(env: Environment): string {
  return join(copilotHome(env), 'session-state');
}

export function transcriptOf(sessionId: string, env: Environment): string {
  return join(sessionsFolder(env), sessionId, 'events.jsonl');
}
