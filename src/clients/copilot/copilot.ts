import type { SessionEvent } from '../../domain/sessions/transitions';
import { mappingIn, textIn } from '../../domain/shape/values';
import type { Environment } from '../../system/programs/run';
import type { Client, HookEvent, Payload } from '../client';
import { locateProcess } from '../common/hook-protocol';
import { callOf, copilotHooksFile, FORM_TOOL, PLAN_TOOL, transcriptOf } from './names';

/** Not `sessionStart`: the model would read its output as the user's message, and a prompt follows it at once. */
const DELIVERING_EVENTS = ['userPromptSubmitted', 'postToolUse', 'postToolUseFailure', 'agentStop'];
const DIALOG_NOTICES = ['permission_prompt', 'elicitation_dialog'];
/** These arrive as prompts too: Copilot's notices, its schedule, autopilot's urge to go on, and our notices. */
const NOTICE = /^(<system_notification>|\[Scheduled prompt #|You have not yet marked the task as complete|needs: )/;

/** Only the answer to a permission request ends a turn. A read makes none, so after one the model is asked to end it. */
const ENDS_TURN: Record<string, object> = {
  permissionRequest: { behavior: 'deny', message: 'Stopped from the inbox.', interrupt: true },
  postToolUse: { additionalContext: 'The person has stopped this turn from their inbox. End it now.' },
};

const later = {
  dialog: () => require('./dialog') as typeof import('./dialog'),
  transcript: () => require('./transcript') as typeof import('./transcript'),
};

function announcesDialog({ hook_event_name: name, toolName, notification_type }: Payload): boolean {
  if (name === 'preToolUse') return toolName === FORM_TOOL || toolName === PLAN_TOOL;
  return name === 'notification' && DIALOG_NOTICES.includes(textIn(notification_type));
}

function changeOf(payload: Payload, env: Environment): SessionEvent {
  const { hook_event_name: name, agentId } = payload;
  if (name === 'postToolUse' || name === 'postToolUseFailure')
    return { type: 'tool-end', call: callOf(payload.toolName, payload.toolArgs, agentId) };
  if (agentId) return name === 'agentStop' ? { type: 'subagent-end', subagent: textIn(agentId) } : { type: 'none' };
  switch (name) {
    case 'sessionStart':
      return { type: 'start', followsClear: false };
    case 'userPromptSubmitted': {
      const [text, log] = [textIn(payload.prompt), transcriptOf(textIn(payload.sessionId), env)];
      return { type: 'prompt', text, isFromPerson: !NOTICE.test(text) && !later.transcript().isFromHook(text, log) };
    }
    case 'agentStop':
      return { type: 'turn-end', turn: later.transcript().turnEndOf(payload) };
    case 'sessionEnd':
      // One process runs several sessions, and may go on with another.
      return { type: 'end', isReplaced: true };
    case 'preToolUse':
    case 'permissionRequest':
    case 'notification':
      return { type: 'none' };
    default:
      throw new Error('the event has no known name; `needs setup copilot` gives each hook its --event');
  }
}

function addResultOf({ hook_event_name, toolName, toolResult }: Payload): string | undefined {
  const { resultType, textResultForLlm } = mappingIn(toolResult);
  const isAdd = hook_event_name === 'postToolUse' && /(^|-)needs_add$/.test(textIn(toolName));
  return isAdd && resultType === 'success' ? textIn(textResultForLlm) : undefined;
}

function readEvent(payload: Payload, env: Environment): HookEvent {
  const { toolName: tool, toolInput, toolArgs: input = toolInput } = payload;
  const name = textIn(payload.hook_event_name);
  const parent = payload.agentId ? textIn(payload.parentAgentId) : '';
  const announced = announcesDialog(payload) ? later.dialog().announcementOf(payload, env) : undefined;
  return {
    sessionId: parent ? later.transcript().owningSession(parent, env) : textIn(payload.sessionId),
    cwd: textIn(payload.cwd),
    change: announced?.change ?? changeOf(payload, env),
    unreported: announced?.unreported,
    // A subagent's events must not use up a message that is meant for its parent.
    carriesMessages: DELIVERING_EVENTS.includes(name) && !payload.agentId,
    step: tool ? { tool, input, hasEnded: name.startsWith('post') } : undefined,
    speaksAsUser: payload.hook_event_name === 'agentStop',
    addResult: addResultOf(payload),
  };
}

export const copilot: Client = {
  name: 'copilot',
  title: 'Copilot CLI',
  sessionVariable: 'COPILOT_AGENT_SESSION_ID',
  shellVariables: ['COPILOT_CLI', 'COPILOT_AGENT'],
  owningSession: (id, env) => later.transcript().owningSession(id, env),
  homeVariable: 'COPILOT_HOME',
  hooksFile: copilotHooksFile,
  readEvent,
  readDialog: (payload, env) => later.dialog().announcementOf(payload, env).asked,
  formatMessages({ hook_event_name }, messages) {
    const text = messages.join('\n');
    if (hook_event_name !== 'agentStop') return JSON.stringify({ additionalContext: text });
    return JSON.stringify({ decision: 'block', reason: text });
  },
  saidBefore: ({ sessionId }, env) => later.transcript().saidBefore(transcriptOf(textIn(sessionId), env)),
  stopping: { output: ({ hook_event_name }) => JSON.stringify(ENDS_TURN[textIn(hook_event_name)]) },
  resuming: {
    args: (id) => [`--resume=${id}`],
    dropped:
      /^(-[iprs]|--(interactive|prompt|resume|continue|session-id|name|attachment|fleet|silent|yolo|allow-all[\w-]*|autopilot|assisted-approval))$/,
    lists: /^--(\w+-(tools?|url)|secret-env-vars)$/,
  },
  locate: (env, knownPane, pid, sessionId) => ({
    ...locateProcess(env, knownPane, pid),
    statusFile: transcriptOf(sessionId, env),
  }),
  liveStatus: { read: (session, env) => later.transcript().statusFromLog(session, env) },
  setup(env, cwd) {
    SETUP: return (require('./setup') as typeof import('./setup')).copilotSetup(env, cwd);
  },
};
