import { realpathSync } from 'node:fs';
import { connect } from 'node:net';
import WebSocket from 'ws';
import { orNothing } from '../../domain/errors';
import { mappingIn, mappingsIn, textIn } from '../../domain/shape/values';
import type { Environment } from '../../system/programs/run';
import type { Payload } from '../client';
import { daemonSocket } from './home';

const ANSWER_WITHIN_MS = 5000;

/** A notification from the daemon; with an `id`, a request that any of its clients may answer. */
export interface Message {
  id?: number | string | undefined;
  method: string;
  params: Payload;
}

/** The daemon has answered, and has not done what was asked. After any other failure it may have done it. */
export class DaemonRefusal extends Error {}

/** A connection to Codex's app-server daemon: JSON-RPC over a WebSocket, on a Unix socket. */
export class Daemon {
  readonly closed: Promise<void>;
  private readonly calls = new Map<unknown, (response: Payload) => void>();
  private lastId = 0;

  private constructor(private readonly socket: WebSocket) {
    this.closed = new Promise((resolve) => socket.once('close', () => resolve()));
    socket.on('message', (data) => {
      const message = mappingIn(orNothing(() => JSON.parse(String(data))));
      if (typeof message.method !== 'string') this.calls.get(message.id)?.(message);
      else socket.emit('told', { ...message, params: mappingIn(message.params) });
    });
  }

  static async open(path: string): Promise<Daemon> {
    // The path is a link, and can be longer than a socket's address may be.
    const createConnection = () => connect(realpathSync(path));
    const options = { createConnection, perMessageDeflate: false, handshakeTimeout: ANSWER_WITHIN_MS };
    const socket = new WebSocket('ws://localhost/', options);
    const daemon = new Daemon(socket);
    try {
      await new Promise((resolve, reject) => socket.once('open', resolve).on('error', reject));
      // Any other name would go into the User-Agent of every session in the daemon. Codex keeps this one for its tools.
      const clientInfo = { name: 'codex_app_server_daemon', title: 'needs', version: '1' };
      await daemon.call('initialize', { clientInfo, capabilities: { experimentalApi: true } });
      socket.send(JSON.stringify({ method: 'initialized' }));
      return daemon;
    } catch (error) {
      daemon.close();
      throw error;
    }
  }

  call(method: string, params: object): Promise<Payload> {
    const id = ++this.lastId;
    return new Promise<Payload>((resolve, reject) => {
      const fail = (what: string): void => reject(new Error(`Codex's daemon ${what} ${method}`));
      const timer = setTimeout(() => fail('did not answer'), ANSWER_WITHIN_MS).unref();
      void this.closed.then(() => fail('hung up on'));
      this.calls.set(id, ({ result, error }) => {
        clearTimeout(timer);
        if (!error) resolve(mappingIn(result));
        else reject(new DaemonRefusal(`Codex's daemon refused ${method}: ${textIn(mappingIn(error).message)}`));
      });
      this.socket.send(JSON.stringify({ id, method, params }));
    }).finally(() => this.calls.delete(id));
  }

  /** The daemon ignores an answer to a request that is no longer pending. */
  answer(id: Message['id'], result: object): void {
    this.socket.send(JSON.stringify({ id, result }));
  }

  onMessage(listener: (message: Message) => void): void {
    this.socket.on('told', listener);
  }

  /** This ends our subscriptions too, which would keep a thread loaded after `/quit`. */
  close(): void {
    this.socket.terminate();
  }
}

/** One conversation in the daemon. A session's main thread has the session's id, and a subagent's has its `agent_id`. */
export interface Thread {
  id: string;
  sessionId: string;
  model: string;
  /** `idle`, `active`, `systemError` or `notLoaded`. */
  status: string;
  /** Why an active thread waits, if it does. */
  flags: string[];
  updatedAt: number;
  /** Its transcript, and with `systemError` the error that ended its last turn. */
  path: string;
  error?: string | undefined;
}

export async function readThread(daemon: Daemon, id: string): Promise<Thread> {
  const { thread } = await daemon.call('thread/read', { threadId: id });
  const { sessionId, model, status, updatedAt, path } = mappingIn(thread);
  const { type, activeFlags } = mappingIn(status);
  const failed = type === 'systemError' ? await lastTurn(daemon, id).catch(() => undefined) : undefined;
  return {
    id,
    sessionId: textIn(sessionId) || id,
    model: textIn(model),
    status: textIn(type),
    flags: Array.isArray(activeFlags) ? activeFlags.map(textIn) : [],
    updatedAt: Number(updatedAt) * 1000 || 0,
    path: textIn(path),
    error: failed && textIn(mappingIn(failed.error).message),
  };
}

export async function lastTurn(daemon: Daemon, threadId: string): Promise<Payload | undefined> {
  return mappingsIn((await daemon.call('thread/turns/list', { threadId, limit: 1 })).data)[0];
}

/** Its subagents' turns end too. */
export async function interrupt(sessionId: string, env: Environment): Promise<void> {
  const daemon = await Daemon.open(daemonSocket(env));
  try {
    const threads = await Promise.all((await loadedThreadIds(daemon)).map((id) => readThread(daemon, id)));
    for (const { id: threadId } of threads.filter((each) => each.sessionId === sessionId && each.status === 'active'))
      await daemon.call('turn/interrupt', { threadId, turnId: (await lastTurn(daemon, threadId))?.id });
  } finally {
    daemon.close();
  }
}

export async function loadedThreadIds(daemon: Daemon): Promise<string[]> {
  const { data, nextCursor } = await daemon.call('thread/loaded/list', {});
  if (!Array.isArray(data) || nextCursor) throw new Error("Codex's daemon did not list all its threads");
  return data.map(textIn);
}

/** Speaks as the user. In an idle thread that starts a turn; in a running turn the model reads it at its next step. */
export function say(daemon: Daemon, threadId: string, text: string, more: object = {}): Promise<Payload> {
  return daemon.call('turn/start', { threadId, input: [{ type: 'text', text }], ...more });
}

/** False where the text was surely not delivered, so that another way cannot say it a second time. */
export async function speakByDaemon(sessionId: string, text: string, env: Environment): Promise<boolean> {
  const daemon = await Daemon.open(daemonSocket(env)).catch(() => undefined);
  if (!daemon) return false;
  try {
    if (!(await loadedThreadIds(daemon).catch((): string[] => [])).includes(sessionId)) return false;
    await say(daemon, sessionId, text);
    return true;
  } catch (error) {
    if (error instanceof DaemonRefusal) return false;
    throw error;
  } finally {
    daemon.close();
  }
}
