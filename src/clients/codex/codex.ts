import { basename } from 'node:path';
import { agentProcessOf, callingProcess, type ProcessInfo } from '../../system/programs/processes';
import type { Environment } from '../../system/programs/run';
import type { Client, HookEvent, Payload } from '../client';
import {
  additionalContext,
  callOf,
  dialogAbout,
  locateProcess,
  MCP_FORM,
  readHookEvent,
} from '../common/hook-protocol';
import { codexHooksFile, daemonSocket, hasDaemon } from './home';
import { queue, speak } from './speak';

const FORM_TOOL = 'request_user_input';
const ASYNC_FORM_TOOL = 'request_user_input_async';

const later = {
  asyncForm: () => require('./async-form') as typeof import('./async-form'),
  daemon: () => require('./daemon') as typeof import('./daemon'),
  dialog: () => require('./dialog') as typeof import('./dialog'),
  liveStatus: () => require('./live-status') as typeof import('./live-status'),
  reviewer: () => require('./reviewer') as typeof import('./reviewer'),
  paneTitle: () => require('./pane-title') as typeof import('./pane-title'),
  transcript: () => require('./transcript') as typeof import('./transcript'),
};

function readEvent(payload: Payload, env: Environment): HookEvent {
  const event = readHookEvent(payload, FORM_TOOL);
  if (event.change.type === 'prompt')
    return { ...event, change: later.asyncForm().answersIn(event.change.text) ?? event.change };
  if (payload.tool_name === ASYNC_FORM_TOOL)
    return { ...event, change: later.asyncForm().announcementOf(payload) ?? event.change };
  if (payload.hook_event_name === MCP_FORM)
    return { ...event, change: { type: 'dialog', dialog: dialogAbout(callOf(payload), 'form') } };
  if (payload.hook_event_name === 'PermissionRequest' && later.reviewer().isReviewedByModel(payload, env))
    return { ...event, change: { type: 'tool-start', call: callOf(payload) } };
  if (event.change.type !== 'turn-end') return event;
  // A goal's next turn fires no prompt hook, and every message of the person's does.
  if (later.transcript().planOf(payload) === undefined)
    return { ...event, change: { type: 'turn-end', turn: { ...event.change.turn, mayGoOn: true } } };
  return { ...event, change: { type: 'dialog', dialog: dialogAbout({ tool: 'plan' }) }, carriesMessages: false };
}

function callingCodex(env: Environment): ProcessInfo | undefined {
  const parent = callingProcess(env);
  return basename(parent?.words[0] ?? '').startsWith('codex') ? parent : undefined;
}

/** Whether this Codex process runs only one session, as under `--no-daemon`. */
function isOwnProcess(process: ProcessInfo | undefined): boolean {
  return process !== undefined && !process.words.includes('app-server');
}

export const codex: Client = {
  name: 'codex',
  title: 'Codex',
  sessionVariable: 'CODEX_THREAD_ID',
  shellVariables: ['CODEX_SESSION_ID', 'CODEX_CI', 'CODEX_SANDBOX', 'CODEX_SANDBOX_NETWORK_DISABLED'],
  homeVariable: 'CODEX_HOME',
  hooksFile: codexHooksFile,
  readEvent,
  readDialog: (payload, env) =>
    payload.tool_name === ASYNC_FORM_TOOL
      ? later.asyncForm().asyncForm(payload, env)
      : later.dialog().codexDialog(payload, env, !isOwnProcess(callingCodex(env))),
  formatMessages(payload, messages) {
    if (payload.hook_event_name !== 'Stop') return additionalContext(payload, messages);
    return JSON.stringify({ decision: 'block', reason: messages.join('\n') });
  },
  saidBefore: (payload) => later.transcript().saidBefore(payload),
  stopping: {
    interrupt: (sessionId, env) => later.daemon().interrupt(sessionId, env),
    // A hook's `continue: false` ends no turn in Codex.
    whyNot: ({ process }) =>
      process?.isShared
        ? undefined
        : "The session runs without Codex's daemon, which is the only way to end a turn from outside.",
  },
  resuming: {
    args: (id, { transcript = '' }) => ['resume', id, ...later.transcript().permissionFlags(transcript)],
    dropped:
      /^(-[asiC]|--(last|all|image|cd|worktree|sandbox|ask-for-approval|approve-for-me|full-auto|yolo|dangerously-[\w-]+))$/,
    switches: /^--(no-[\w-]+|oss|search|strict-config)$/,
  },
  // Outside plan mode, Codex announces a form and then goes on without it. No hook tells of an MCP form's end.
  mayNeverShow: ({ tool, isHeld }) => (tool === FORM_TOOL || tool === MCP_FORM) && !isHeld,
  // By default Codex runs all sessions in one daemon, which gives every hook the first session's pane.
  locate(env, knownPane, pid) {
    if (pid !== undefined) return locateProcess(env, knownPane, pid);
    const parent = callingCodex(env);
    // A job has no Codex above it, and must leave what the hooks have found.
    if (!parent) return {};
    if (isOwnProcess(parent)) return locateProcess(env, knownPane, parent.pid);
    const statusFile = parent.words.includes('unix://') ? daemonSocket(env) : undefined;
    return { process: { ...agentProcessOf(parent.pid, env), isShared: true }, pane: undefined, statusFile };
  },
  askServer: (session, env) => (hasDaemon(env) ? later.liveStatus().statusFromDaemon(session, env) : undefined),
  liveStatus: { read: (session, env) => later.paneTitle().statusFromTitle(session, env) },
  hasUnreliablePane: true,
  speak,
  wake: queue,
  setup(env, cwd) {
    SETUP: return (require('./setup') as typeof import('./setup')).codexSetup(env, cwd);
  },
};
