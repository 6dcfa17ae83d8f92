import { setTimeout as sleep } from 'node:timers/promises';
import type { DialogAnswer, DialogContent } from '../../../schemas/dialog';
import { fingerprint } from '../../domain/hash';
import { mappingIn, mappingsIn, textIn } from '../../domain/shape/values';
import type { Environment } from '../../system/programs/run';
import { claimOnce } from '../../system/state/folder';
import { DialogEnded, type LinkedDialog, type Payload } from '../client';
import { MCP_FORM } from '../common/hook-protocol';
import { Daemon, DaemonRefusal, lastTurn, type Message, readThread, say, type Thread } from './daemon';
import { daemonSocket } from './home';
import { type Asks, type RequestKind, requestKindOf } from './requests';

/** The request is made only once every hook on the event has ended. */
const APPEARS_WITHIN_MS = 10_000;
/** We look for an MCP form only once the daemon says that it waits. */
const REPLAYED_WITHIN_MS = 2000;
const RESOLVED_WITHIN_MS = 5000;
const LOOK_EVERY_MS = 25;
const NOT_IN_DAEMON = "its session does not run in Codex's daemon";

/** What a request and a plan each add to the connection. */
type Answerable = Pick<LinkedDialog, 'content' | 'respond' | 'whyNot' | 'ended' | 'endsTurn'>;

function resume(daemon: Daemon, threadId: unknown, more: object = {}): Promise<Payload> {
  return daemon.call('thread/resume', { threadId, excludeTurns: true, ...more });
}

/** A request to change files lacks the diff. Its tool call has it, and only `thread/resume` lists open calls. */
async function itemOf(daemon: Daemon, { method, params }: Message): Promise<Payload> {
  if (!method.includes('fileChange')) return {};
  const resumed = await resume(daemon, params.threadId, { initialTurnsPage: { limit: 1, itemsView: 'full' } });
  const items = mappingsIn(mappingIn(resumed.initialTurnsPage).data).flatMap((turn) => mappingsIn(turn.items));
  return items.find(({ id }) => id === params.itemId) ?? {};
}

/** The thread's requests that nobody has answered, by their ids. The daemon's messages keep the map up to date. */
async function openRequests(daemon: Daemon, threadId: string): Promise<Map<unknown, Message>> {
  const open = new Map<unknown, Message>();
  daemon.onMessage(({ id, method, params }) => {
    if (params.threadId !== threadId) return;
    if (id !== undefined) open.set(id, { id, method, params });
    if (method === 'serverRequest/resolved') open.delete(params.requestId);
  });
  // Resuming a thread that is not loaded would load a second copy of it.
  if ((await readThread(daemon, threadId)).status === 'notLoaded') throw new Error(NOT_IN_DAEMON);
  // This subscribes us, and makes the daemon send the requests that are already open.
  await resume(daemon, threadId);
  return open;
}

/** Codex's decision has no field for a note. So the note is said first, and reaches the model with the call's result. */
async function sayNote(daemon: Daemon, threadId: string, { params }: Message, text: string): Promise<void> {
  await say(daemon, threadId, text).catch((error) => {
    if (!(error instanceof DaemonRefusal)) throw error;
    return daemon.call('turn/steer', { threadId, expectedTurnId: params.turnId, input: [{ type: 'text', text }] });
  });
}

/** Finds the daemon's own request for the dialog that a hook's event announced. */
async function linkRequest(
  daemon: Daemon,
  kind: RequestKind,
  { type, tool, cwd }: DialogContent,
  event: Payload,
  env: Environment,
): Promise<Answerable> {
  const threadId = textIn(event.agent_id) || textIn(event.session_id);
  const open = await openRequests(daemon, threadId);

  const answerable = (request: Message, { whyNot, ...asks }: Asks): Answerable => {
    const content = { type, tool, cwd, ...asks };
    const ended = new Promise<void>((resolve) => {
      if (!open.has(request.id)) resolve();
      daemon.onMessage(() => open.has(request.id) || resolve());
    });
    const respond = async (answer: DialogAnswer): Promise<string> => {
      // By the time this returns, any news of an answer in the pane has arrived.
      await readThread(daemon, threadId);
      if (open.has(request.id) && answer.note && !kind.takesNote) await sayNote(daemon, threadId, request, answer.note);
      if (!open.has(request.id)) throw new DialogEnded();
      daemon.answer(request.id, kind.response(request.params, answer, content));
      await Promise.race([ended, daemon.closed, sleep(RESOLVED_WITHIN_MS, undefined, { ref: false })]);
      if (open.has(request.id)) throw new Error("Codex's daemon did not confirm the answer");
      return '';
    };
    return { content, ended, endsTurn: kind.endsTurn && !event.agent_id, ...(whyNot ? { whyNot } : { respond }) };
  };

  const seen = new Set<unknown>();
  const limit = tool === MCP_FORM ? REPLAYED_WITHIN_MS : APPEARS_WITHIN_MS;
  for (const start = Date.now(); Date.now() - start < limit; await sleep(LOOK_EVERY_MS)) {
    for (const request of open.values()) {
      const { id, method, params } = request;
      if (seen.has(id) || method !== kind.method || (event.turn_id && params.turnId !== event.turn_id)) continue;
      seen.add(id);
      const asks = kind.read(params, event, await itemOf(daemon, request));
      // Two calls can look the same, and the event does not name its own. Each event takes one request.
      if (asks && claimOnce(env, 'requests', fingerprint([id, params]))) return answerable(request, asks);
    }
  }
  throw new Error("Codex's daemon has no request for it that can be answered from outside");
}

// A plan is no request: it ends the turn, and the pane offers a menu. Answering it is starting the next turn.

const TURN_ENDS_WITHIN_MS = 10_000;
const ASK_EVERY_MS = 100;

/** The turn lasts until every Stop hook has ended. */
async function awaitIdle(daemon: Daemon, threadId: string): Promise<void> {
  for (const start = Date.now(); Date.now() - start < TURN_ENDS_WITHIN_MS; await sleep(ASK_EVERY_MS)) {
    const { status } = await readThread(daemon, threadId);
    if (status === 'idle') return;
    if (status !== 'active') throw new Error(NOT_IN_DAEMON);
  }
  throw new Error('its turn has not ended');
}

/** Only the mode changes: the sandbox and the approval policy stay as they are. */
async function leavingPlanMode(daemon: Daemon, { model }: Thread, event: Payload): Promise<object> {
  // Plan mode has a reasoning effort of its own, so the person's usual one must be named again.
  const { config } = await daemon.call('config/read', { cwd: event.cwd }).catch((): Payload => ({}));
  const effort = mappingIn(config).model_reasoning_effort ?? null;
  const settings = { model: model || event.model, reasoning_effort: effort, developer_instructions: null };
  return { collaborationMode: { mode: 'default', settings } };
}

async function linkPlan(daemon: Daemon, content: DialogContent, event: Payload): Promise<Answerable> {
  const threadId = textIn(event.session_id);
  await awaitIdle(daemon, threadId);
  let hasEnded = false;
  // The daemon tells of this unasked. A subscription would keep the thread loaded after `/quit`.
  const ended = new Promise<void>((resolve) =>
    daemon.onMessage(({ method, params }) => {
      if (method !== 'thread/status/changed' || params.threadId !== threadId) return;
      hasEnded ||= mappingIn(params.status).type !== 'idle';
      if (hasEnded) resolve();
    }),
  );
  const respond = async ({ decision, note, stop }: DialogAnswer): Promise<string> => {
    const thread = await readThread(daemon, threadId);
    const more = decision === 'allow' ? await leavingPlanMode(daemon, thread, event) : {};
    const latest = await lastTurn(daemon, threadId);
    if (hasEnded || thread.status !== 'idle' || latest?.id !== event.turn_id) throw new DialogEnded();
    const verdict = decision === 'allow' ? 'Implement the plan.' : 'I do not approve this plan.';
    if (!stop) await say(daemon, threadId, `${verdict} ${note}`.trim(), more);
    return '';
  };
  return { content, respond, ended, endsTurn: true };
}

/** Connects to the daemon, and finds there the dialog that a hook's event announced. */
export async function linkDialog(announced: DialogContent, event: Payload, env: Environment): Promise<LinkedDialog> {
  const daemon = await Daemon.open(daemonSocket(env)).catch(() => {
    throw new Error("Codex's daemon cannot be reached");
  });
  const kind = requestKindOf(announced.tool);
  try {
    const found = await (kind ? linkRequest(daemon, kind, announced, event, env) : linkPlan(daemon, announced, event));
    return { ...found, lost: daemon.closed, close: () => daemon.close() };
  } catch (error) {
    daemon.close();
    throw error;
  }
}
