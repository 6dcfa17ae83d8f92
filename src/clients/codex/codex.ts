import { basename } from 'node:path';
import { textIn } from '../../domain/shape/values';
import { agentProcessOf, callingProcess } from '../../system/processes';
import { runProgram } from '../../system/programs';
import type { Client } from '../client';
import { additionalContext, callOf, readHookEvent } from '../common/hook-protocol';
import { locateProcess } from '../common/locate';
import { codexHooksFile } from './home';

const FORM_TOOL = 'request_user_input';
const QUEUE_TIMEOUT_MS = 15_000;

export const codex: Client = {
  name: 'codex',
  title: 'Codex',
  sessionVariable: 'CODEX_THREAD_ID',
  shellVariables: ['CODEX_SESSION_ID', 'CODEX_CI', 'CODEX_SANDBOX', 'CODEX_SANDBOX_NETWORK_DISABLED'],
  homeVariable: 'CODEX_HOME',
  hooksFile: codexHooksFile,
  readEvent(payload, env) {
    const event = readHookEvent(payload, FORM_TOOL);
    const asksNobody =
      payload.hook_event_name === 'PermissionRequest' &&
      (require('./reviewer') as typeof import('./reviewer')).isReviewedByModel(payload, env);
    return asksNobody ? { ...event, change: { type: 'tool-start', call: callOf(payload) } } : event;
  },
  formatMessages(payload, messages) {
    // The prompt that woke the session may hold a message already.
    const untold = messages.filter((text) => !textIn(payload.prompt).includes(text));
    if (untold.length === 0) return '';
    if (payload.hook_event_name !== 'Stop') return additionalContext(payload, untold);
    return JSON.stringify({ decision: 'block', reason: untold.join('\n') });
  },
  // Outside plan mode, Codex announces a form and then goes on without it.
  mayNeverShow: ({ tool }) => tool === FORM_TOOL,
  // By default Codex runs all sessions in one daemon, which gives every hook the first session's pane.
  locate(env, knownPane, pid) {
    if (pid !== undefined) return locateProcess(env, knownPane, pid);
    const parent = callingProcess(env);
    if (!parent || !basename(parent.words[0] ?? '').startsWith('codex')) return { process: undefined, pane: undefined };
    if (!parent.words.includes('app-server')) return locateProcess(env, knownPane, parent.pid);
    return { process: { ...agentProcessOf(parent.pid, env), isShared: true }, pane: undefined };
  },
  hasUnreliablePane: true,
  speak: (sessionId, text, env) => codex.wake?.(sessionId, text, env),
  wake(sessionId, text, env) {
    const args = ['queue', '--thread', sessionId, '--message', text];
    const { status, stderr, error } = runProgram('codex', args, { env, timeoutMs: QUEUE_TIMEOUT_MS });
    if (status !== 0)
      throw new Error(`\`codex queue\` did not wake session ${sessionId}: ${error?.message ?? stderr.trim()}`);
  },
  setup: (env, cwd) => (require('./setup') as typeof import('./setup')).codexSetup(env, cwd),
};
