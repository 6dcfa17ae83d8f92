import { fingerprint } from '../../domain/hash';
import type { ToolCall } from '../../domain/sessions/event';
import { textIn } from '../../domain/shape/values';
import type { Payload } from '../client';

export const FORM_TOOL = 'ask_user';
export const PLAN_TOOL = 'exit_plan_mode';

/** What a tool works on. */
export function targetOf(input: Payload): string {
  return textIn(input.command) || textIn(input.path) || textIn(input.url);
}

export function callOf(tool: unknown, input: Payload, subagent: unknown): ToolCall {
  const target = targetOf(input);
  return {
    tool: textIn(tool).slice(0, 200) || undefined,
    subject: target ? fingerprint(target, 8) : undefined,
    subagent: textIn(subagent).slice(0, 200) || undefined,
  };
}
