import type { DialogContent, Question } from '../../../schemas/dialog';
import { orNothing } from '../../domain/errors';
import { fingerprint } from '../../domain/hash';
import { isSameCall, type SessionEvent, type ToolCall } from '../../domain/sessions/transitions';
import { mappingIn, mappingsIn, textIn } from '../../domain/shape/values';
import type { Environment } from '../../system/programs/run';
import { claimOnce } from '../../system/state/folder';
import type { ClientDialog, HookEvent, Payload } from '../client';
import { detailsOf, fileWith } from '../common/dialog-content';
import { dialogAbout, noticeDialog } from '../common/hook-protocol';
import { onceWritten } from '../common/transcript';
import { callOf, FORM_TOOL, PLAN_TOOL, targetOf, transcriptOf } from './names';
import {
  type Activity,
  activityIn,
  type Entry,
  entriesOf,
  readTranscript,
  transcriptAt,
  WRITTEN_WITHIN_MS,
} from './transcript';

/** An event that announces a dialog, with all that the dialog asks where that is known. */
type Announcement = Pick<HookEvent, 'change' | 'unreported'> & { asked?: ClientDialog };

function labelsOf(field: Payload): string[] {
  if (field.type === 'boolean') return ['Yes', 'No'];
  const choices = field.type === 'array' ? mappingIn(field.items) : field;
  const plain = choices.enumNames ?? choices.enum;
  if (Array.isArray(plain)) return plain.map(String);
  return mappingsIn(choices.oneOf ?? choices.anyOf).map((choice) => textIn(choice.title) || String(choice.const));
}

/** A form is a message and a JSON Schema, each of whose properties is a question. */
function questionsOf({ message, question, choices, requestedSchema }: Payload): Question[] {
  const fields = Object.entries(mappingIn(mappingIn(requestedSchema).properties));
  return (fields.length > 0 ? fields : [['', { enum: choices }] as const]).map(([name, value], index) => {
    const field = mappingIn(value);
    const own = textIn(field.description) || textIn(field.title) || (fields.length > 1 ? name : '');
    return {
      question: [index === 0 ? textIn(message ?? question) : '', own].filter(Boolean).join('\n'),
      header: textIn(field.title) || name,
      multiSelect: field.type === 'array',
      options: labelsOf(field).map((label) => ({ label, description: '' })),
    };
  });
}

function announcing(call: ToolCall, content: DialogContent): Announcement {
  const dialog = dialogAbout(call, content.type === 'form' ? 'form' : 'dialog');
  const whyNot = 'Copilot CLI has no stable way to take an answer from outside its pane';
  return { change: { type: 'dialog', dialog }, asked: { content, whyNot } };
}

function formOrPlan({ toolName, toolArgs, agentId, cwd }: Payload): Announcement {
  const input = mappingIn(toolArgs);
  const [call, about] = [callOf(toolName, toolArgs, agentId), { tool: textIn(toolName), cwd: textIn(cwd) }];
  if (toolName === PLAN_TOOL) return announcing(call, { type: 'plan', ...about, plan: textIn(input.summary) });
  return announcing(call, { type: 'form', ...about, questions: questionsOf(input) });
}

function callIn({ data, subagent }: Entry): ToolCall {
  return callOf(data.toolName, data.arguments, subagent);
}

function askedIn({ data }: Entry): Payload {
  return mappingIn(data.permissionRequest);
}

function subjectOf(asked: Payload): string {
  return textIn(asked.fullCommandText) || textIn(asked.fileName) || targetOf(asked) || textIn(asked.toolName);
}

/**
 * Several requests can be open at once, and only its wording tells which one a notification is about. Where that fits
 * more than one, each notification takes another.
 */
function requestFor(message: string, { requests }: Activity, env: Environment): Entry | undefined {
  const open = [...requests.values()];
  const named = open.filter((request) => message.endsWith(` ${subjectOf(askedIn(request))}`));
  const fitting = named.length > 0 ? named : open;
  const takes = ({ data }: Entry): unknown => orNothing(() => claimOnce(env, 'requests', fingerprint(data)));
  return fitting.findLast(takes) ?? fitting.at(-1);
}

/** A subagent's call can be logged after its request. Without the call, no hook could end the dialog. */
function startOf(request: Entry, { calls }: Activity, log: string): Entry | undefined {
  const id = textIn(askedIn(request).toolCallId);
  if (calls.has(id) || !id || !request.subagent) return calls.get(id);
  const starts = (): Entry[] => entriesOf(readTranscript(log), /^tool\.execution_start$/);
  return onceWritten(WRITTEN_WITHIN_MS, () => starts().findLast(({ data }) => data.toolCallId === id));
}

function permission(request: Entry, start: Entry | undefined, cwd: string): Announcement {
  const asked = askedIn(request);
  const input = mappingIn(start?.data.arguments);
  const tool = textIn(start?.data.toolName) || textIn(asked.kind);
  const [command, path, diff] = [textIn(asked.fullCommandText), textIn(asked.fileName), textIn(asked.diff)];
  const shown = diff
    ? { files: [fileWith(cwd, path, diff.slice(Math.max(0, diff.search(/^@@/m))))] }
    : command && { command };
  // Where the call itself was not found in the log, its request still names what it works on.
  const given = start ? input : { ...(subjectOf(asked) !== command && { target: subjectOf(asked) }) };
  const details = diff ? [] : detailsOf(given, command ? ['command'] : []);
  // A call that reaches outside the allowed folders is first asked about for those paths, with the same request.
  const { kind, paths } = mappingIn(request.data.promptRequest);
  if (kind === 'path' && Array.isArray(paths))
    details.unshift({ name: 'access to', value: paths.map(textIn).join('\n') });
  const call = callOf(tool, start?.data.arguments, request.subagent);
  return announcing(call, { type: 'permission', tool, cwd, ...shown, details });
}

function refusalsIn({ refused, calls }: Activity): SessionEvent[] {
  const running = [...calls.values()].map(callIn);
  const ended = refused.map(callIn).filter((call) => !running.some((each) => isSameCall(each, call)));
  return ended.map((call) => ({ type: 'tool-end', call }));
}

/** A notification, unlike `permissionRequest`, comes only for a dialog that is shown. The log gives its content. */
function notification(payload: Payload, env: Environment): Announcement {
  const message = textIn(payload.message);
  const bare: Announcement = { change: { type: 'dialog', dialog: noticeDialog(message) } };
  const log = transcriptOf(textIn(payload.sessionId), env);
  const transcript = transcriptAt(log, payload);
  if (!transcript) return bare;
  const activity = activityIn(transcript);
  if (payload.notification_type !== 'permission_prompt') {
    const form = [...activity.calls.values()].findLast(({ data }) => data.toolName === FORM_TOOL);
    return form ? { change: { type: 'none' } } : bare;
  }
  const request = requestFor(message, activity, env);
  if (!request) return bare;
  const announced = permission(request, startOf(request, activity, log), textIn(payload.cwd));
  return { ...announced, unreported: refusalsIn(activity) };
}

/** Kept for each event, so that `readEvent` and `readDialog` agree even if the log grows between the two. */
const announcements = new WeakMap<Payload, Announcement>();

export function announcementOf(payload: Payload, env: Environment): Announcement {
  const found =
    announcements.get(payload) ??
    (payload.hook_event_name === 'preToolUse' ? formOrPlan(payload) : notification(payload, env));
  announcements.set(payload, found);
  return found;
}
