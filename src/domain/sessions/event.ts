import type { AgentState, Wait } from '../../../schemas/session';
import { fingerprint } from '../hash';
import { mappingIn, textIn } from '../shape/values';
import { redactedStart } from './excerpt';

export type ClientName = 'claude' | 'codex';
export type Payload = Record<string, unknown>;
export type ToolCall = Pick<Wait, 'tool' | 'subject' | 'subagent'>;
export type Dialog = Pick<Wait, 'type' | 'text' | 'options'> & ToolCall;

export interface TurnEnd {
  text: string;
  /** What runs in the background; undefined where the client does not say. */
  tasks: { command?: string; description?: string }[] | undefined;
  hasCrons: boolean;
}

/** What a hook event means, whichever client sent it. */
export type SessionEvent =
  | { type: 'none' }
  | { type: 'start'; followsClear: boolean }
  | { type: 'prompt'; text: string; isFromPerson: boolean }
  | { type: 'dialog'; dialog: Dialog }
  | { type: 'notice-answered' }
  | { type: 'tool-start'; call: ToolCall }
  | { type: 'tool-end'; call: ToolCall }
  | { type: 'subagent-end'; subagent: string }
  | { type: 'turn-end'; turn: TurnEnd }
  | { type: 'report'; state: AgentState; text: string }
  | { type: 'end'; isReplaced: boolean };

const FORM_TOOLS = ['AskUserQuestion', 'request_user_input'];
const DIALOG_NOTICES = ['permission_prompt', 'elicitation_dialog', 'elicitation_url_dialog'];
const ANSWER_NOTICES = ['elicitation_complete', 'elicitation_response'];
const MOST_OPTIONS = 16;

function listIn(value: unknown): Payload[] {
  return Array.isArray(value) ? value.map(mappingIn) : [];
}

/** What a tool works on. The rest of its input can differ between the dialog and the end of the call. */
function targetOf(input: Payload): string {
  return textIn(input.command) || textIn(input.file_path) || textIn(input.url);
}

function callOf(payload: Payload): ToolCall {
  const target = targetOf(mappingIn(payload.tool_input));
  return {
    tool: textIn(payload.tool_name).slice(0, 200) || undefined,
    subject: target ? fingerprint(target, 8) : undefined,
    subagent: textIn(payload.agent_id).slice(0, 200) || undefined,
  };
}

function dialogOf(payload: Payload): Dialog {
  const call = callOf(payload);
  const input = mappingIn(payload.tool_input);
  if (!FORM_TOOLS.includes(call.tool ?? '')) {
    const plan = textIn(input.plan);
    const text = plan
      ? `Approve the plan?\n${plan}`
      : `Allow ${call.tool ?? 'a tool'}? ${targetOf(input) || textIn(input.description)}`;
    return { type: 'dialog', text: redactedStart(text.trim(), 2000), options: [], ...call };
  }
  const questions = listIn(input.questions);
  const labels = questions.flatMap(({ options }) => listIn(options)).slice(0, MOST_OPTIONS);
  const text = redactedStart(questions.map(({ question }) => textIn(question)).join('\n'), 2000);
  return { type: 'form', text, options: labels.map(({ label }) => redactedStart(textIn(label), 200)), ...call };
}

function noticeOf(payload: Payload): SessionEvent {
  const type = textIn(payload.notification_type);
  if (ANSWER_NOTICES.includes(type)) return { type: 'notice-answered' };
  if (!DIALOG_NOTICES.includes(type)) return { type: 'none' };
  const text = redactedStart(textIn(payload.message), 2000);
  return { type: 'dialog', dialog: { type: 'dialog', text, options: [], subagent: callOf(payload).subagent } };
}

function turnEndOf(payload: Payload): TurnEnd {
  const running = listIn(payload.background_tasks).filter(
    ({ status }) => !/^(completed|failed|killed|stopped)$/.test(textIn(status)),
  );
  const tasks = running.map(({ command, description }) => ({
    command: textIn(command),
    description: textIn(description),
  }));
  return {
    text: textIn(payload.last_assistant_message),
    tasks: Array.isArray(payload.background_tasks) ? tasks : undefined,
    hasCrons: listIn(payload.session_crons).length > 0,
  };
}

export function signalOf(payload: Payload): SessionEvent {
  const subagent = textIn(payload.agent_id);
  switch (payload.hook_event_name) {
    case 'SessionStart':
      return payload.source === 'compact' || subagent
        ? { type: 'none' }
        : { type: 'start', followsClear: payload.source === 'clear' };
    case 'UserPromptSubmit': {
      const text = textIn(payload.prompt);
      return subagent
        ? { type: 'none' }
        : { type: 'prompt', text, isFromPerson: !text.startsWith('<task-notification>') };
    }
    case 'PreToolUse':
      return FORM_TOOLS.includes(textIn(payload.tool_name))
        ? { type: 'dialog', dialog: dialogOf(payload) }
        : { type: 'tool-start', call: callOf(payload) };
    case 'PermissionRequest':
      return { type: 'dialog', dialog: dialogOf(payload) };
    case 'PostToolUse':
    case 'PostToolUseFailure':
    case 'PostToolBatch':
      return { type: 'tool-end', call: callOf(payload) };
    case 'Notification':
      return noticeOf(payload);
    case 'SubagentStop':
      return { type: 'subagent-end', subagent };
    case 'Stop':
      return subagent ? { type: 'subagent-end', subagent } : { type: 'turn-end', turn: turnEndOf(payload) };
    case 'StopFailure':
      return subagent
        ? { type: 'subagent-end', subagent }
        : { type: 'report', state: 'failed', text: textIn(payload.last_assistant_message) || textIn(payload.error) };
    case 'Interrupt':
      return subagent ? { type: 'subagent-end', subagent } : { type: 'report', state: 'idle', text: '' };
    case 'SessionEnd':
      return subagent
        ? { type: 'subagent-end', subagent }
        : { type: 'end', isReplaced: payload.reason === 'clear' || payload.reason === 'resume' };
    default:
      return { type: 'none' };
  }
}
