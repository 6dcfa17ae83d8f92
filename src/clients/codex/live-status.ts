import { join } from 'node:path';
import { MessageChannel, receiveMessageOnPort, Worker } from 'node:worker_threads';
import type { Session } from '../../../schemas/session';
import { dialogsOf, reportedAt } from '../../domain/sessions/transitions';
import { millis } from '../../domain/time';
import type { Environment } from '../../system/programs/run';
import type { LiveStatus, ServerStatus } from '../client';
import { MCP_FORM } from '../common/hook-protocol';
import type { Thread } from './daemon';
import { daemonSocket } from './home';
import type { ThreadsQuery } from './threads-worker';
import { resetOfLimit } from './transcript';

const WAIT_MS = 1500;
/** One answer serves all the sessions of one look at the fleet. */
const REUSE_MS = 200;
/** So that a daemon which hangs does not freeze a screen that stays open. */
const RETRY_AFTER_MS = 10_000;
/** Codex shows a dialog only after the hook that announces it has ended. */
const SHOWN_WITHIN_MS = 1000;
const WAITING_FOR: Record<string, string> = { waitingOnApproval: 'an approval', waitingOnUserInput: 'an answer' };

let worker: Worker | undefined;
let last: { socket: string; askedAt: number; until: number; threads: Thread[] | undefined } | undefined;

function startWorker(): Worker {
  // Given streams of its own, it leaves ours alone: opening `process.stdout` would make a pipe non-blocking.
  const started = new Worker(join(__dirname, 'codex-threads.js'), { execArgv: [], stdout: true, stderr: true });
  started.on('error', () => {
    worker = undefined;
  });
  started.unref();
  return started;
}

/** The daemon's threads. An answer from before the time `after` is not reused. */
function loadedThreads(socket: string, after: number): Thread[] | undefined {
  const askedAt = Date.now();
  if (last?.socket === socket && askedAt <= last.until && (!last.threads || last.askedAt >= after)) return last.threads;
  const { port1, port2: port } = new MessageChannel();
  const query: ThreadsQuery = { socket, port, done: new Int32Array(new SharedArrayBuffer(4)) };
  worker ??= startWorker();
  worker.postMessage(query, [port]);
  const hasHung = Atomics.wait(query.done, 0, 0, WAIT_MS) === 'timed-out';
  const threads: Thread[] | undefined = receiveMessageOnPort(port1)?.message;
  port1.close();
  last = { socket, askedAt, until: Date.now() + (hasHung ? RETRY_AFTER_MS : REUSE_MS), threads };
  return threads;
}

function statusOf(session: Session, main: Thread, threads: Thread[]): LiveStatus['status'] {
  if (threads.some(({ flags }) => flags.length > 0)) return 'waiting';
  // The daemon knows nothing of the menu under a plan.
  const isUnseen = ({ isPlan, since }: NonNullable<Session['dialog']>): boolean =>
    isPlan === true || Date.now() - millis(since) < SHOWN_WITHIN_MS;
  if (dialogsOf(session).some(isUnseen)) return undefined;
  return main.status === 'active' ? 'busy' : 'idle';
}

/** Only the daemon of this environment is asked, never a socket that a record names: an agent can write to the store. */
export function statusFromDaemon(session: Session, env: Environment): ServerStatus | undefined {
  const socket = daemonSocket(env);
  const reported = millis(reportedAt(session));
  const loaded = loadedThreads(socket, reported);
  const threads = loaded?.filter(({ sessionId, status }) => sessionId === session.id && status !== 'notLoaded');
  if (!threads) return undefined;
  const main = threads.find(({ id }) => id === session.id);
  // An editor runs an app server of its own, whose threads this daemon does not have.
  if (!main) return session.statusFile === socket ? 'gone' : undefined;
  if (!['idle', 'active', 'systemError'].includes(main.status)) return undefined;
  const [flag = ''] = threads.flatMap(({ flags }) => flags);
  const asking = threads.find(({ flags }) => flags.includes('waitingOnApproval'));
  const isUnannounced = asking && dialogsOf(session).every(({ unanswered }) => unanswered);
  // No hook announces an MCP server's form, so we make an event for it.
  const form = { hook_event_name: MCP_FORM, tool_name: MCP_FORM, session_id: session.id, cwd: session.cwd };
  return {
    ...(isUnannounced && { unannounced: { ...form, agent_id: asking === main ? undefined : asking.id } }),
    sessionId: session.id,
    status: statusOf(session, main, threads),
    waitingFor: WAITING_FOR[flag] ?? flag.slice(0, 100),
    // With the time of asking here, one wait would look like a new one at every look.
    at: Math.max(reported, ...threads.map(({ updatedAt }) => updatedAt)),
    hasFailed: main.status === 'systemError',
    ...(main.error && { error: main.error, resetsAt: resetOfLimit(main.path) }),
  };
}
