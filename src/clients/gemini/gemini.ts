import { existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { orNothing } from '../../domain/errors';
import type { SessionEvent } from '../../domain/sessions/transitions';
import { mappingIn, textIn } from '../../domain/shape/values';
import { expandPath } from '../../system/files/places';
import { callingProcess } from '../../system/programs/processes';
import type { Environment } from '../../system/programs/run';
import type { Client, HookEvent, Payload } from '../client';
import { additionalContext, END_TURN, locateProcess } from '../common/hook-protocol';
import { callOfTool, FORM_TOOL, PLAN_TOOL } from './call';

/** `GEMINI_CLI_HOME` stands for the home folder, so `.gemini` is inside it. */
function settingsFile(env: Environment, cwd: string): string {
  return join(expandPath(env.GEMINI_CLI_HOME || '~', cwd, env), '.gemini/settings.json');
}

/** What we print at a turn's end comes back as a prompt, and so does the end of a background command. */
const NOTICE = /^(needs: |User steering update:\s*<user_input>\s*<output>)/;
const EDITOR_FLAG = /^--(experimental-)?acp$/;

const later = {
  dialog: () => require('./dialog') as typeof import('./dialog'),
  transcript: () => require('./transcript') as typeof import('./transcript'),
};

function changeOf(payload: Payload): SessionEvent {
  const dialog = (): SessionEvent => ({
    type: 'dialog',
    dialog: later.dialog().announcedDialog(payload, subagentsOf(payload) === 'at work'),
  });
  switch (payload.hook_event_name) {
    case 'SessionStart':
      return { type: 'start', followsClear: payload.source === 'clear' };
    case 'BeforeAgent': {
      const [text, statusFile] = [textIn(payload.prompt), textIn(payload.transcript_path)];
      const isFromPerson = !NOTICE.test(text) && !later.transcript().isFromHook(text, statusFile);
      return { type: 'prompt', text, isFromPerson, statusFile };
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
function subagentsOf({ transcript_path, session_id }: Payload): 'none' | 'at work' | 'done' {
  const transcript = textIn(transcript_path);
  const folder = join(dirname(transcript), textIn(session_id));
  if (!transcript || !existsSync(folder)) return 'none';
  const spokeAt = later.transcript().endingOf(transcript)?.at || 0;
  const areDone = orNothing(() => readdirSync(folder).every((name) => statSync(join(folder, name)).mtimeMs < spokeAt));
  return areDone ? 'done' : 'at work';
}

function readEvent(payload: Payload): HookEvent {
  const change = changeOf(payload);
  const { hook_event_name: name, tool_name: tool, tool_input: input } = payload;
  const subagents = change.type === 'tool-end' && subagentsOf(payload);
  return {
    sessionId: textIn(payload.session_id),
    cwd: textIn(payload.cwd),
    change,
    // The parent has gone on, so no dialog from its subagents' time is left.
    unreported: subagents === 'done' ? [{ type: 'tool-end', call: {} }] : undefined,
    // Not at SessionStart: that output races with the loading of a resumed history, and a prompt comes before any work.
    carriesMessages: subagents ? subagents !== 'at work' : ['prompt', 'turn-end'].includes(change.type),
    step: tool ? { tool, input, hasEnded: name === 'AfterTool' } : undefined,
    speaksAsUser: name === 'AfterAgent',
    addResult: addResultOf(payload),
  };
}

/** Gemini CLI turns `<` and `>` in a hook's context into `&lt;` and `&gt;`, which the person may have written too. */
function withoutBrackets(message: string): string {
  if (!/[<>]/.test(message)) return message;
  const json = JSON.stringify(message).replaceAll('<', '\\u003c').replaceAll('>', '\\u003e');
  return `needs: this is a JSON string, as angle brackets cannot pass here. Decode it for the exact words: ${json}`;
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
    if (payload.hook_event_name !== 'AfterAgent') return additionalContext(payload, messages.map(withoutBrackets));
    return JSON.stringify({ decision: 'deny', reason: messages.join('\n') });
  },
  saidBefore: ({ transcript_path }) => later.transcript().saidBefore(textIn(transcript_path)),
  stopping: {
    output: ({ hook_event_name }) => (/^(Before|After)Tool$/.test(textIn(hook_event_name)) ? END_TURN : undefined),
  },
  resuming: {
    args: (id) => ['--resume', id],
    dropped:
      /^(-[piryw]|--(prompt(-interactive)?|resume|session-(id|file)|worktree|yolo|approval-mode|output-format))$/,
    narrows: /^--approval-mode=(plan|default)$/,
    variables: /^(GEMINI_SANDBOX\w*|SEATBELT_PROFILE|SANDBOX_FLAGS|GEMINI_CLI_SYSTEM_\w+_PATH)$/,
    switches: /^(-[ds]|--(debug|sandbox|skip-trust|screen-reader))$/,
    lists: /^(-e|--(extensions|(admin-)?policy|allowed-[\w-]+|include-directories))$/,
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
