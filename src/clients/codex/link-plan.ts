import { setTimeout as sleep } from 'node:timers/promises';
import type { DialogAnswer, DialogContent } from '../../../schemas/dialog';
import { mappingIn, mappingsIn, textIn } from '../../domain/shape/values';
import { DialogEnded, type LinkedDialog, type Payload } from '../client';
import type { Daemon } from './daemon';
import { readThread, say, type Thread } from './threads';

// A plan is no request: it ends the turn, and the pane offers a menu. Answering it is starting the next turn.

const TURN_ENDS_WITHIN_MS = 10_000;
const LOOK_EVERY_MS = 100;

/** The turn lasts until every Stop hook has ended. */
async function awaitIdle(daemon: Daemon, threadId: string): Promise<void> {
  for (const start = Date.now(); Date.now() - start < TURN_ENDS_WITHIN_MS; await sleep(LOOK_EVERY_MS)) {
    const { status } = await readThread(daemon, threadId);
    if (status === 'idle') return;
    if (status !== 'active') throw new Error("its session does not run in Codex's daemon");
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

export async function linkPlan(daemon: Daemon, content: DialogContent, event: Payload): Promise<LinkedDialog> {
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
  const respond = async ({ decision, note }: DialogAnswer): Promise<string> => {
    const thread = await readThread(daemon, threadId);
    const more = decision === 'allow' ? await leavingPlanMode(daemon, thread, event) : {};
    const [latest] = mappingsIn((await daemon.call('thread/turns/list', { threadId, limit: 1 })).data);
    if (hasEnded || thread.status !== 'idle' || latest?.id !== event.turn_id) throw new DialogEnded();
    const verdict = decision === 'allow' ? 'Implement the plan.' : 'I do not approve this plan.';
    await say(daemon, threadId, `${verdict} ${note}`.trim(), more);
    return '';
  };
  return { content, respond, ended, lost: daemon.closed, close: () => daemon.close() };
}
