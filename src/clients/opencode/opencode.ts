import { orNothing } from '../../domain/errors';
import { fingerprint } from '../../domain/hash';
import type { SessionEvent, ToolCall } from '../../domain/sessions/transitions';
import { mappingIn, mappingsIn, textIn } from '../../domain/shape/values';
import { iso } from '../../domain/time';
import { callingProcess } from '../../system/programs/processes';
import type { Client, HookEvent, Payload } from '../client';
import { dialogAbout, locateProcess } from '../common/hook-protocol';
import {
  FORM_TOOL,
  OWNERS_VARIABLE,
  PANE_VARIABLE,
  pluginFile,
  SESSION_VARIABLE,
  WAKE_HOOK,
  WAKE_STATUS,
} from './names';

// What our plugin sends: OpenCode's `type` and `properties`, with the `session_id` of the top session. A subagent is
// a child session, and its own id is in `child_id`.

function childOf({ child_id }: Payload): string | undefined {
  return textIn(child_id).slice(0, 200) || undefined;
}

/** A dialog is known by its request's id, which is all that the event of its answer has. */
function requestOf(payload: Payload): ToolCall {
  const { id, requestID } = mappingIn(payload.properties);
  return { subject: fingerprint(textIn(requestID ?? id), 8), subagent: childOf(payload) };
}

/** Synthetic parts are added by OpenCode or by us, and were not typed. */
function textOf(parts: unknown): string {
  return mappingsIn(parts)
    .filter(({ type, synthetic }) => type === 'text' && !synthetic)
    .map(({ text }) => textIn(text))
    .join('\n');
}

function failed(text: string): SessionEvent {
  return { type: 'report', state: 'failed', text };
}

/** OpenCode 2 says why a session is idle, in `outcome`. In OpenCode 1 only its last message does. */
function turnEndOf({ message, outcome, error: failure, tasks: running }: Payload): SessionEvent {
  const { info = message, parts, content } = mappingIn(message);
  const { type, role = type, error = failure, finish, summary, time } = mappingIn(info);
  const { name, type: kind, data = error } = mappingIn(error);
  const jobs = mappingsIn(running).map(({ command }) => ({ command: textIn(command) }));
  const tasks = jobs.length > 0 ? jobs : undefined;
  const ended = (text: string): SessionEvent => ({ type: 'turn-end', turn: { text, tasks, hasCrons: false } });
  // A child in the background works on after Esc, and its dialogs stay open.
  const interrupted: SessionEvent = tasks ? ended('') : { type: 'report', state: 'idle', text: '' };
  if (outcome === 'interrupted' || kind === 'aborted' || name === 'MessageAbortedError') return interrupted;
  if (error) return failed(textIn(mappingIn(data).message) || textIn(name ?? kind));
  if (!role) return failed("The turn's last message could not be read, so it may hold a question.");
  if (role !== 'assistant') return failed('The turn ended before the model answered.');
  // `/compact` and the person's own `!command` are no turns, and leave a closing question open.
  if (summary === true || (!finish && mappingIn(time).completed)) return { type: 'none' };
  // A turn stops at a tool call where the person has dismissed its dialog.
  if (!finish || finish === 'tool-calls') return interrupted;
  return ended(textOf(parts ?? content));
}

function changeOf(payload: Payload): SessionEvent {
  const properties = mappingIn(payload.properties);
  const subagent = childOf(payload);
  const goesOn: SessionEvent = { type: 'tool-start', call: { subagent } };
  switch (payload.type) {
    case 'session.created':
      return subagent ? { type: 'none' } : { type: 'start', followsClear: false };
    case 'chat.message': {
      // A message that comes over a dialog is only queued, and the dialog stays open.
      if (subagent || payload.has_dialog) return goesOn;
      const isFromPerson = mappingsIn(properties.parts).some(({ synthetic }) => !synthetic);
      return { type: 'prompt', text: textOf(properties.parts), isFromPerson };
    }
    case 'session.step.started':
      return subagent ? goesOn : { type: 'prompt', text: '', isFromPerson: false };
    case 'tool.execute.after':
      return goesOn;
    case 'session.retry': {
      const resetsAt = orNothing(() => iso(Number(properties.next)));
      return { type: 'report', state: 'running', text: textIn(properties.message), limit: { resetsAt } };
    }
    case 'permission.asked': {
      const tool = textIn(properties.permission ?? properties.action).slice(0, 200) || 'a tool';
      return { type: 'dialog', dialog: dialogAbout({ tool, ...requestOf(payload) }) };
    }
    case 'question.asked':
      return { type: 'dialog', dialog: dialogAbout({ tool: FORM_TOOL, ...requestOf(payload) }, 'form') };
    case 'permission.replied':
    case 'question.replied':
    case 'question.rejected':
      return { type: 'tool-end', call: requestOf(payload) };
    case 'session.idle':
      return subagent ? { type: 'subagent-end', subagent } : turnEndOf(properties);
    case 'session.deleted':
    case 'dispose':
      return subagent ? { type: 'subagent-end', subagent } : { type: 'end', isReplaced: payload.type !== 'dispose' };
    default:
      return { type: 'none' };
  }
}

/** Only a successful `needs_add` counts, as a refusal can name another session's need. */
function addResultOf({ type, properties }: Payload): string | undefined {
  const { tool, result } = mappingIn(properties);
  const isAdd = type === 'tool.execute.after' && textIn(tool).endsWith('_needs_add');
  return isAdd && !mappingIn(result).isError ? JSON.stringify(result) : undefined;
}

export function readEvent(payload: Payload): HookEvent {
  const { tool, input } = mappingIn(payload.properties);
  const hasEnded = payload.type === 'tool.execute.after';
  return {
    sessionId: textIn(payload.session_id),
    cwd: textIn(payload.cwd),
    change: changeOf(payload),
    carriesMessages: (payload.type === 'chat.message' || payload.type === 'tool.execute.after') && !childOf(payload),
    step: hasEnded || payload.type === 'tool.execute.before' ? { tool, input, hasEnded } : undefined,
    addResult: addResultOf(payload),
  };
}

/** Under these commands the sessions are shown in a browser or an editor, and not in the pane. */
const SERVERS = ['serve', 'web', 'acp'];

export const opencode: Client = {
  name: 'opencode',
  title: 'OpenCode',
  sessionVariable: SESSION_VARIABLE,
  owningSession(id, env) {
    const pair = env[OWNERS_VARIABLE]?.split(' ').find((each) => each.startsWith(`${id}=`));
    return pair?.slice(id.length + 1) ?? id;
  },
  shellVariables: ['OPENCODE', 'OPENCODE_CLIENT'],
  pidVariable: 'OPENCODE_PID',
  hooksFile: pluginFile,
  readEvent,
  // The tag is OpenCode's own for text that the user has not typed.
  formatMessages: (_payload, messages) =>
    JSON.stringify({ context: `<system-reminder>\n${messages.join('\n')}\n</system-reminder>` }),
  readDialog: (payload) => (require('./dialog') as typeof import('./dialog')).opencodeDialog(payload),
  saidBefore: ({ said }) => (typeof said === 'string' ? said : undefined),
  // Our plugin does it.
  stopping: {},
  resuming: {
    args: (id) => ['--session', id],
    dropped:
      /^(-[cs]|--(continue|session|fork|prompt|service|stdio|port|hostname|mdns|cors|format|auto|yolo|dangerously-[\w-]+))$/,
    variables: /^OPENCODE_(PERMISSION|CONFIG\w*|DISABLE_\w+)$/,
  },
  locate(env, knownPane, pid) {
    const parent = callingProcess(env);
    const location = locateProcess(env, knownPane, pid ?? parent?.pid);
    const hasPane = env[PANE_VARIABLE] || !SERVERS.includes(parent?.words[1] ?? '');
    return hasPane ? location : { ...location, pane: undefined };
  },
  hasUnreliablePane: true,
  wakeHook: { name: WAKE_HOOK, delayFor: ({ child_id }) => (child_id ? undefined : 0), exitCode: WAKE_STATUS },
  setup(env) {
    SETUP: return (require('./setup') as typeof import('./setup')).opencodeSetup(env);
  },
};
