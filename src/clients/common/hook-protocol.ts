import type { Session } from '../../../schemas/session';
import { fingerprint } from '../../domain/hash';
import { isWakeNotice, keptMessage } from '../../domain/sessions/message';
import type { Dialog, SessionEvent, ToolCall, TurnEnd } from '../../domain/sessions/transitions';
import { mappingIn, mappingsIn, textIn } from '../../domain/shape/values';
import { cut } from '../../domain/text/visible';
import { uniqueWord } from '../../system/files/atomic-write';
import { agentProcessOf, callingProcess } from '../../system/programs/processes';
import type { Environment } from '../../system/programs/run';
import { currentPane, paneIdOf, socketOf } from '../../system/programs/tmux';
import type { HookEvent, Payload, SessionLocation } from '../client';

// Claude Code's hook events and output. Codex adopted the same format.

const DELIVERING_EVENTS = ['SessionStart', 'UserPromptSubmit', 'PostToolUse', 'PostToolUseFailure', 'Stop'];
const TOOL_EVENTS = ['PreToolUse', 'PostToolUse', 'PostToolUseFailure'];
const ENDING_EVENTS = ['Stop', 'StopFailure', 'Interrupt', 'SessionEnd'];
const DIALOG_NOTICES = ['permission_prompt', 'elicitation_dialog', 'elicitation_url_dialog'];
const ANSWER_NOTICES = ['elicitation_complete', 'elicitation_response'];
const MOST_IN_NOTICE = 2000;

const MOST_IN_NAME = 200;

/** A call is known by its tool and its whole `input`; where an event lacks that, by `target`, what it works on. */
export function toolCall(tool: unknown, target = '', subagent?: unknown, input?: unknown): ToolCall {
  return {
    tool: textIn(tool).slice(0, MOST_IN_NAME) || undefined,
    subject: target ? fingerprint(target, 8) : undefined,
    input: input === undefined ? undefined : fingerprint(input),
    subagent: textIn(subagent).slice(0, MOST_IN_NAME) || undefined,
  };
}

/** The input, less what the client itself changes between a request and the end of its call. */
function steadyInputOf({ tool_name, tool_input }: Payload): unknown {
  if (tool_name === 'ExitPlanMode') return undefined;
  if (tool_name === 'AskUserQuestion') return mappingIn(tool_input).questions;
  const isDescribed = tool_name === 'Bash' || tool_name === 'apply_patch';
  return isDescribed ? { ...mappingIn(tool_input), description: undefined } : tool_input;
}

export function targetOf({ tool_input }: Payload): string {
  const { command, file_path, url } = mappingIn(tool_input);
  return textIn(command) || textIn(file_path) || textIn(url);
}

export function callOf(payload: Payload): ToolCall {
  return toolCall(payload.tool_name, targetOf(payload), payload.agent_id, steadyInputOf(payload));
}

/** It has none of the agent's text, which is not masked yet. The session's excerpt is made later, from the content. */
export function dialogAbout(call: ToolCall, type: Dialog['type'] = 'dialog'): Dialog {
  return { type, text: type === 'form' ? 'The agent asks' : `Allow ${call.tool ?? 'a tool'}?`, options: [], ...call };
}

/** A dialog of which the client tells only these words. */
export function noticeDialog(message: string): Dialog {
  return { type: 'dialog', text: cut(keptMessage(message), MOST_IN_NOTICE), options: [] };
}

export const MCP_FORM = 'MCP form';

/** No event says whose tool call a form belongs to. Its server stands as a subagent, so no other call's end closes it. */
function formCallOf({ mcp_server_name, elicitation_id }: Payload): ToolCall {
  return { tool: MCP_FORM, subagent: `mcp-${fingerprint([textIn(mcp_server_name), textIn(elicitation_id)])}` };
}

function pickedIn({ tool_input }: Payload): string[] | undefined {
  const { questions, answers } = mappingIn(tool_input);
  if (!answers) return undefined;
  return mappingsIn(questions).map(({ question }) => textIn(mappingIn(answers)[textIn(question)]));
}

function noticeOf(payload: Payload): SessionEvent {
  const type = textIn(payload.notification_type);
  if (ANSWER_NOTICES.includes(type)) return { type: 'notice-answered' };
  if (!DIALOG_NOTICES.includes(type)) return { type: 'none' };
  return { type: 'dialog', dialog: { ...noticeDialog(textIn(payload.message)), subagent: callOf(payload).subagent } };
}

function turnEndOf(payload: Payload): TurnEnd {
  const tasks = mappingsIn(payload.background_tasks)
    .filter(({ status }) => !/^(completed|failed|killed|stopped)$/.test(textIn(status)))
    .map(({ command, description }) => ({ command: textIn(command), description: textIn(description) }));
  const scheduledPrompts = mappingsIn(payload.session_crons).map(({ prompt }) => textIn(prompt));
  return {
    text: textIn(payload.last_assistant_message),
    tasks: Array.isArray(payload.background_tasks) ? tasks : undefined,
    hasCrons: scheduledPrompts.length > 0,
    scheduledPrompts,
  };
}

function changeOf(payload: Payload, formTool: string): SessionEvent {
  const subagent = textIn(payload.agent_id);
  const name = textIn(payload.hook_event_name);
  const settings = { transcript: textIn(payload.transcript_path), permissionMode: textIn(payload.permission_mode) };
  if (name === 'SubagentStop' || (subagent && ENDING_EVENTS.includes(name))) return { type: 'subagent-end', subagent };
  if (subagent && (name === 'SessionStart' || name === 'UserPromptSubmit')) return { type: 'none' };
  switch (name) {
    case 'SessionStart':
      if (payload.source === 'compact') return { type: 'none' };
      return { type: 'start', followsClear: payload.source === 'clear', settings };
    case 'UserPromptSubmit': {
      const text = textIn(payload.prompt);
      return {
        type: 'prompt',
        text,
        settings,
        isFromPerson: !text.startsWith('<task-notification>') && !isWakeNotice(text),
      };
    }
    case 'PreToolUse':
    case 'PermissionRequest': {
      const isForm = payload.tool_name === formTool;
      if (name === 'PreToolUse' && !isForm) return { type: 'tool-start', call: callOf(payload) };
      return { type: 'dialog', dialog: dialogAbout(callOf(payload), isForm ? 'form' : 'dialog') };
    }
    case 'PostToolUse':
    case 'PostToolUseFailure':
    case 'PostToolBatch':
      return { type: 'tool-end', call: callOf(payload), picked: pickedIn(payload) };
    case 'Elicitation':
      // A form is announced only once, so one that looks the same is another.
      return { type: 'dialog', dialog: dialogAbout({ ...formCallOf(payload), subject: uniqueWord() }, 'form') };
    case 'ElicitationResult':
      return { type: 'tool-end', call: formCallOf(payload) };
    case 'Notification':
      return noticeOf(payload);
    case 'Stop':
      return { type: 'turn-end', turn: turnEndOf(payload) };
    case 'StopFailure': {
      const text = textIn(payload.last_assistant_message) || textIn(payload.error);
      return { type: 'report', state: 'failed', text, limit: payload.error === 'rate_limit' ? {} : undefined };
    }
    case 'Interrupt':
      return { type: 'report', state: 'idle', text: '' };
    case 'SessionEnd':
      return { type: 'end', isReplaced: payload.reason === 'clear' || payload.reason === 'resume' };
    default:
      return { type: 'none' };
  }
}

/** Only a successful `needs_add` counts, as a refusal can name another session's need. */
function addResultOf({ hook_event_name, tool_name, tool_response }: Payload): string | undefined {
  const isAdd = hook_event_name === 'PostToolUse' && /(^|_)needs_add$/.test(textIn(tool_name));
  return isAdd && !mappingIn(tool_response).isError ? JSON.stringify(tool_response) : undefined;
}

/** `formTool` is the tool by which this client asks the person questions. */
export function readHookEvent(payload: Payload, formTool: string): HookEvent {
  const { tool_name: tool, tool_input: input } = payload;
  const name = textIn(payload.hook_event_name);
  return {
    sessionId: textIn(payload.session_id),
    cwd: textIn(payload.cwd),
    change: changeOf(payload, formTool),
    // A subagent's events must not use up a message that is meant for its parent.
    carriesMessages: DELIVERING_EVENTS.includes(name) && !payload.agent_id,
    step: TOOL_EVENTS.includes(name) ? { tool, input, hasEnded: name !== 'PreToolUse' } : undefined,
    addResult: addResultOf(payload),
  };
}

export function additionalContext(payload: Payload, messages: string[]): string {
  const output = { hookEventName: textIn(payload.hook_event_name), additionalContext: messages.join('\n') };
  return JSON.stringify({ hookSpecificOutput: output });
}

export const END_TURN = JSON.stringify({ continue: false, stopReason: 'Stopped from the inbox.' });

/** tmux is asked only if the pane has changed. Where a client gives its hook no pane id, the known pane stays. */
function paneNow(env: Environment, known: Session['pane']): Session['pane'] {
  const paneId = paneIdOf(env);
  if (!paneId) return socketOf(env) ? known : undefined;
  return known?.paneId === paneId && known.socket === socketOf(env) && known.loc !== 'unknown'
    ? known
    : { ...currentPane(env) };
}

/** For an agent that is one process in one pane: `pid`, or else the process that ran this command. */
export function locateProcess(
  env: Environment,
  knownPane: Session['pane'],
  pid = callingProcess(env)?.pid,
): SessionLocation {
  const process = pid === undefined ? undefined : agentProcessOf(pid, env);
  return { process, pane: paneNow(env, knownPane), statusFile: undefined };
}
