import { existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { orNothing } from '../../domain/errors';
import type { SessionEvent } from '../../domain/sessions/transitions';
import { mappingIn, textIn } from '../../domain/shape/values';
import { expandPath } from '../../system/files/places';
import { callingProcess } from '../../system/programs/processes';
import type { Environment } from '../../system/programs/run';
import type { Client, HookEvent, Payload } from '../client';
import { additionalContext, locateProcess } from '../common/hook-protocol';
import { callOfTool, FORM_TOOL, PLAN_TOOL } from './call';

/** `GEMINI_CLI_HOME` stands for the home folder, so `.gemini` is inside it. */
function settingsFile(env: Environment, cwd: string): string {
  return join(expandPath(env.GEMINI_CLI_HOME || '~', cwd, env), '.gemini/settings.json');
}

/** What we print at a turn's end comes back as a prompt. */
const OUR_NOTICE = 'needs: ';
const EDITOR_FLAG = /^--(experimental-)?acp$/;

const later = {
  dialog: () => require('./dialog') as typeof import('./dialog'),
  transcript: () => require('./transcript') as typeof import('./transcript'),
};

function changeOf(payload: Payload): SessionEvent {
  const dialog = (): SessionEvent => ({ type: 'dialog', dialog: later.dialog().announcedDialog(payload) });
  switch (payload.hook_event_name) {
    case 'SessionStart':
      return { type: 'start', followsClear: payload.source === 'clear' };
    case 'BeforeAgent': {
      const [text, statusFile] = [textIn(payload.prompt), textIn(payload.transcript_path)];
      return { type: 'prompt', text, isFromPerson: !text.startsWith(OUR_NOTICE), statusFile };
    }
    case 'BeforeTool':
      return payload.tool_name === FORM_TOOL || payload.tool_name === PLAN_TOOL
        ? dialog()
        : { type: 'tool-start', call: callOfTool(payload) };
    case 'Notification':
      return payload.notification_type === 'ToolPermission' ? dialog() : { type: 'none' };
    case 'AfterTool':
      return { type: 'tool-end', call: callOfTool(payload) };
    case 'AfterAgent':
      return later.transcript().turnEndOf(payload);
    case 'SessionEnd':
      return { type: 'end', isReplaced: payload.reason === 'clear' };
    default:
      return { type: 'none' };
  }
}

/** Only a successful `needs_add` counts, as a refusal can name another session's need. */
function addResultOf({ hook_event_name, tool_name, tool_response }: Payload): string | undefined {
  const { error, llmContent } = mappingIn(tool_response);
  const isAdd = hook_event_name === 'AfterTool' && /(^|_)needs_add$/.test(textIn(tool_name));
  return isAdd && !error ? JSON.stringify(llmContent) : undefined;
}

/**
 * A subagent's tool events look like its parent's. Its transcript is in a folder beside the parent's, though, so a
 * subagent may be at work if one of those has changed since the parent's last message.
 */
function mayBeSubagent({ transcript_path, session_id }: Payload): boolean {
  const transcript = textIn(transcript_path);
  const folder = join(dirname(transcript), textIn(session_id));
  if (!transcript || !existsSync(folder)) return false;
  const spokeAt = later.transcript().endingOf(transcript)?.at || 0;
  return orNothing(() => readdirSync(folder).some((name) => statSync(join(folder, name)).mtimeMs >= spokeAt)) ?? true;
}

function readEvent(payload: Payload): HookEvent {
  const change = changeOf(payload);
  return {
    sessionId: textIn(payload.session_id),
    cwd: textIn(payload.cwd),
    change,
    // Not at SessionStart: that output races with the loading of a resumed history, and a prompt comes before any work.
    carriesMessages:
      change.type === 'tool-end' ? !mayBeSubagent(payload) : ['prompt', 'turn-end'].includes(change.type),
    speaksAsUser: payload.hook_event_name === 'AfterAgent',
    addResult: addResultOf(payload),
  };
}

export const gemini: Client = {
  name: 'gemini',
  title: 'Gemini CLI',
  shellVariables: ['GEMINI_CLI'],
  homeVariable: 'GEMINI_CLI_HOME',
  hooksFile: settingsFile,
  readEvent,
  readDialog: (payload, env) => later.dialog().geminiDialog(payload, env),
  formatMessages(payload, messages) {
    if (payload.hook_event_name !== 'AfterAgent') return additionalContext(payload, messages);
    return JSON.stringify({ decision: 'deny', reason: messages.join('\n') });
  },
  locate(env, knownPane, pid) {
    const parent = callingProcess(env);
    const { process, pane } = locateProcess(env, knownPane, pid ?? parent?.pid);
    // An editor runs all its sessions in one process, and shows them in no pane.
    const isShared = parent?.words.some((word) => EDITOR_FLAG.test(word));
    return isShared && process ? { process: { ...process, isShared }, pane: undefined } : { process, pane };
  },
  // `/resume` fires no hook.
  switchesSessionSilently: true,
  liveStatus: { read: (session, env) => later.transcript().geminiStatus(session, env) },
  setup(env, cwd) {
    SETUP: return (require('./setup') as typeof import('./setup')).geminiSetup(cwd, settingsFile(env, cwd));
  },
};
