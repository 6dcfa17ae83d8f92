import { setTimeout as sleep } from 'node:timers/promises';
import type { DialogAnswer, DialogContent } from '../../../schemas/dialog';
import { fingerprint } from '../../domain/hash';
import { mappingIn, mappingsIn, textIn } from '../../domain/shape/values';
import { claimOnce } from '../../system/once';
import type { Environment } from '../../system/programs';
import { DialogEnded, type LinkedDialog, type Payload } from '../client';
import { type Daemon, DaemonRefusal, type Message } from './daemon';
import type { RequestKind } from './requests';
import { readThread, say } from './threads';

/** The request is made only once every hook on the event has ended. */
const APPEARS_WITHIN_MS = 10_000;
const LOOK_EVERY_MS = 25;
const RESOLVED_WITHIN_MS = 5000;

/** The requests of one thread that nobody has answered. Subscribing makes the daemon send those that are already open. */
class PendingRequests {
  readonly open = new Map<unknown, Message>();
  private readonly watchers = new Map<unknown, () => void>();

  constructor(
    readonly daemon: Daemon,
    readonly threadId: string,
  ) {
    daemon.onMessage((message) => {
      const { id, method, params } = message;
      if (params.threadId !== threadId) return;
      if (id !== undefined) this.open.set(id, message);
      if (method !== 'serverRequest/resolved') return;
      this.open.delete(params.requestId);
      this.watchers.get(params.requestId)?.();
    });
  }

  subscribe(more: object = {}): Promise<Payload> {
    return this.daemon.call('thread/resume', { threadId: this.threadId, excludeTurns: true, ...more });
  }

  /** A request to change files has no diff, and only this call tells of a tool call that is still under way. */
  async itemOf({ method, params }: Message): Promise<Payload> {
    if (!method.includes('fileChange')) return {};
    const { initialTurnsPage } = await this.subscribe({ initialTurnsPage: { limit: 1, itemsView: 'full' } });
    const items = mappingsIn(mappingIn(initialTurnsPage).data).flatMap((turn) => mappingsIn(turn.items));
    return items.find(({ id }) => id === params.itemId) ?? {};
  }

  resolved({ id }: Message): Promise<void> {
    return this.open.has(id) ? new Promise((resolve) => this.watchers.set(id, resolve)) : Promise.resolve();
  }
}

interface Found {
  request: Message;
  asks: Partial<DialogContent>;
}

async function findRequest(
  pending: PendingRequests,
  kind: RequestKind,
  event: Payload,
  env: Environment,
): Promise<Found> {
  const seen = new Set<unknown>();
  for (const start = Date.now(); Date.now() - start < APPEARS_WITHIN_MS; await sleep(LOOK_EVERY_MS)) {
    for (const request of pending.open.values()) {
      const { id, method, params } = request;
      if (seen.has(id) || method !== kind.method || (event.turn_id && params.turnId !== event.turn_id)) continue;
      seen.add(id);
      const asks = kind.read(params, event, await pending.itemOf(request));
      // Two calls can look the same, and the event does not name its own. Each event takes one request.
      if (asks && claimOnce(env, 'requests', fingerprint([id, params]))) return { request, asks };
    }
  }
  throw new Error("Codex's daemon has no request for it that can be answered from outside");
}

/** A decision has no room for a reason. Said before it, the note reaches the model together with the call's result. */
async function sayNote({ daemon, threadId }: PendingRequests, { params }: Message, text: string): Promise<void> {
  await say(daemon, threadId, text).catch((error) => {
    if (!(error instanceof DaemonRefusal)) throw error;
    return daemon.call('turn/steer', { threadId, expectedTurnId: params.turnId, input: [{ type: 'text', text }] });
  });
}

/** Finds the daemon's own request for the dialog that a hook's event announced. */
export async function linkRequest(
  daemon: Daemon,
  kind: RequestKind,
  announced: DialogContent,
  event: Payload,
  env: Environment,
): Promise<LinkedDialog> {
  const pending = new PendingRequests(daemon, textIn(event.agent_id) || textIn(event.session_id));
  // Subscribing to a thread that is not loaded would load a second copy of it.
  if ((await readThread(daemon, pending.threadId)).status === 'notLoaded')
    throw new Error("its session does not run in Codex's daemon");
  await pending.subscribe();
  const { request, asks } = await findRequest(pending, kind, event, env);
  const ended = pending.resolved(request);
  const assertOpen = (): void => {
    if (!pending.open.has(request.id)) throw new DialogEnded();
  };
  const respond = async (answer: DialogAnswer): Promise<string> => {
    // By the time this returns, any news of an answer in the pane has arrived.
    await readThread(daemon, pending.threadId);
    assertOpen();
    if (answer.note && announced.type !== 'form') await sayNote(pending, request, answer.note);
    assertOpen();
    daemon.answer(request.id, kind.response(request.params, answer));
    await Promise.race([ended, daemon.closed, sleep(RESOLVED_WITHIN_MS, undefined, { ref: false })]);
    if (pending.open.has(request.id)) throw new Error("Codex's daemon did not confirm the answer");
    return '';
  };
  const { type, tool, cwd } = announced;
  return { content: { type, tool, cwd, ...asks }, respond, ended, lost: daemon.closed, close: () => daemon.close() };
}
