import { basename } from 'node:path';
import { agentProcessOf, callingProcess, type ProcessInfo } from '../../system/programs/processes';
import { type Environment, mustRun } from '../../system/programs/run';
import type { Client, HookEvent, Payload } from '../client';
import { additionalContext, callOf, dialogAbout, locateProcess, readHookEvent } from '../common/hook-protocol';
import { codexHooksFile, daemonSocket, hasDaemon } from './home';

const FORM_TOOL = 'request_user_input';
const QUEUE_TIMEOUT_MS = 15_000;

const later = {
  dialog: () => require('./dialog') as typeof import('./dialog'),
  liveStatus: () => require('./live-status') as typeof import('./live-status'),
  reviewer: () => require('./reviewer') as typeof import('./reviewer'),
  daemon: () => require('./daemon') as typeof import('./daemon'),
  transcript: () => require('./transcript') as typeof import('./transcript'),
};

function readEvent(payload: Payload, env: Environment): HookEvent {
  const event = readHookEvent(payload, FORM_TOOL);
  if (payload.hook_event_name === 'PermissionRequest' && later.reviewer().isReviewedByModel(payload, env))
    return { ...event, change: { type: 'tool-start', call: callOf(payload) } };
  if (event.change.type !== 'turn-end' || later.transcript().planOf(payload) === undefined) return event;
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

/** Slower than the daemon, but it reaches a session that runs without one too. */
function queue(sessionId: string, text: string, env: Environment): void {
  const message = text.startsWith('-') ? [`--message=${text}`] : ['--message', text];
  const args = ['queue', '--thread', sessionId, ...message];
  mustRun('codex', args, { env, timeoutMs: QUEUE_TIMEOUT_MS }, `\`codex queue\` did not wake session ${sessionId}`);
}

export const codex: Client = {
  name: 'codex',
  title: 'Codex',
  sessionVariable: 'CODEX_THREAD_ID',
  shellVariables: ['CODEX_SESSION_ID', 'CODEX_CI', 'CODEX_SANDBOX', 'CODEX_SANDBOX_NETWORK_DISABLED'],
  homeVariable: 'CODEX_HOME',
  hooksFile: codexHooksFile,
  readEvent,
  readDialog: (payload, env) => later.dialog().codexDialog(payload, env, !isOwnProcess(callingCodex(env))),
  formatMessages(payload, messages) {
    if (payload.hook_event_name !== 'Stop') return additionalContext(payload, messages);
    return JSON.stringify({ decision: 'block', reason: messages.join('\n') });
  },
  // Outside plan mode, Codex announces a form and then goes on without it.
  mayNeverShow: ({ tool, isHeld }) => tool === FORM_TOOL && !isHeld,
  // By default Codex runs all sessions in one daemon, which gives every hook the first session's pane.
  locate(env, knownPane, pid) {
    if (pid !== undefined) return locateProcess(env, knownPane, pid);
    const parent = callingCodex(env);
    if (!parent) return { process: undefined, pane: undefined, statusFile: undefined };
    if (isOwnProcess(parent)) return locateProcess(env, knownPane, parent.pid);
    const statusFile = parent.words.includes('unix://') ? daemonSocket(env) : undefined;
    return { process: { ...agentProcessOf(parent.pid, env), isShared: true }, pane: undefined, statusFile };
  },
  askServer: (session, env) => (hasDaemon(env) ? later.liveStatus().statusFromDaemon(session, env) : undefined),
  hasUnreliablePane: true,
  async speak(sessionId, text, env) {
    if (!(hasDaemon(env) && (await later.daemon().speakByDaemon(sessionId, text, env)))) queue(sessionId, text, env);
  },
  wake: queue,
  setup(env, cwd) {
    SETUP: return (require('./setup') as typeof import('./setup')).codexSetup(env, cwd);
  },
};
