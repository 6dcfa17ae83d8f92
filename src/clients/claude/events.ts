import type { SessionEvent } from '../../domain/sessions/transitions';
import { textIn } from '../../domain/shape/values';
import type { Environment } from '../../system/programs/run';
import type { HookEvent, Payload } from '../client';
import { callOf, noticeDialog, readHookEvent, targetOf } from '../common/hook-protocol';

// The events of Claude Code that the clients which adopted its format do not send.

/** Our plugin sets this around each prompt, as 2.1.358 tells a plugin where a prompt came from, and no hook. */
export const ORIGIN_VARIABLE = 'NEEDS_PROMPT_ORIGIN';
export const OUR_ORIGIN = 'needs-reply';
const PERSONS_ORIGINS = ['user', 'composer', 'bridge', 'sdk', 'slack-ping', OUR_ORIGIN];
const RELAYED = /^\s*<(teammate-message|cross-session-message|channel)[\s>]/;

function noticeOf({ notification_type: type, message, agent_id }: Payload): SessionEvent | undefined {
  const text = textIn(message);
  // No dialog is open, so the live status says idle. A reply goes on as Enter does.
  if (type === 'quota_auto_resume_stale')
    return { type: 'report', state: 'waiting', text: text || 'Its usage limit has reset. Press Enter to go on.' };
  if (type === 'agent_needs_input') return { type: 'dialog', dialog: noticeDialog(text), mayBeElsewhere: true };
  if (type !== 'worker_permission_prompt') return undefined;
  const subagent = textIn(agent_id) || `teammate ${/^\S{0,100}/.exec(text)}`;
  return { type: 'dialog', dialog: { ...noticeDialog(text), subagent } };
}

function ownChangeOf(payload: Payload, common: SessionEvent, env: Environment): SessionEvent | undefined {
  if (payload.hook_event_name === 'Notification') return noticeOf(payload);
  if (payload.hook_event_name === 'PermissionDenied') {
    const asked = targetOf(payload) || JSON.stringify(payload.tool_input ?? {});
    return { type: 'refusal', call: callOf(payload), asked, reason: textIn(payload.reason) };
  }
  if (payload.hook_event_name === 'Interrupt' && common.type === 'report') return { ...common, isInterrupt: true };
  if (common.type !== 'prompt') return undefined;
  const origin = env[ORIGIN_VARIABLE] || textIn(payload.source);
  if (origin) return { ...common, isFromPerson: common.isFromPerson && PERSONS_ORIGINS.includes(origin) };
  return { ...common, isFromPerson: common.isFromPerson && !RELAYED.test(common.text), mayBeScheduled: true };
}

export function readClaudeEvent(payload: Payload, env: Environment): HookEvent {
  const event = readHookEvent(payload, 'AskUserQuestion');
  // Our plugin calls this tool after a stop, outside any turn.
  if (payload.tool_name === 'TaskStop' && /^(Pre|Post)Tool/.test(textIn(payload.hook_event_name)))
    return { ...event, change: { type: 'none' }, carriesMessages: false, step: undefined };
  return { ...event, change: ownChangeOf(payload, event.change, env) ?? event.change };
}
