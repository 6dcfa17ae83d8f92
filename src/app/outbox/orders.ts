import { setTimeout } from 'node:timers/promises';
import type { Reply } from '../../../schemas/reply';
import { clientNamed } from '../../clients/all';
import { messageOf } from '../../domain/errors';
import { isGone } from '../../domain/sessions/replies';
import type { SessionRow } from '../../domain/sessions/rows';
import { isTurnRunning, stopped } from '../../domain/sessions/transitions';
import { iso, SECOND } from '../../domain/time';
import { dropReply, queuedReplies } from '../../system/state/reply-queue';
import type { Context } from '../context/context';
import { startJob } from '../context/jobs';
import { relaunch } from '../sessions/launch';
import { changeSession, peekSession } from '../sessions/records';
import { acceptReply, keepBack, newReply, noteStopTold, recordReply, stopToldAt } from '../sessions/replies';
import { gatherRows } from '../status/status';
import { pendingStops } from './kinds';
import { REPLY_STEPS } from './replies';

// A stop and a resume travel as replies do, but tell the agent nothing. Ending a turn twice does no harm, so every
// carrier may try a stop. It counts as delivered only once its turn is seen to have ended.

const ENDS_WITHIN = 8 * SECOND;
const LOOK_EVERY_MS = 150;

/** For a hook or a plugin: whether a stop is meant for the turn that runs now. With `ends`, the caller will end it. */
export function carryStop(context: Context, sessionId: string, ends: boolean): boolean {
  const session = peekSession(context, sessionId);
  const isMeant = (stop: Reply): boolean =>
    session !== undefined &&
    (isTurnRunning(session) || session.dialog !== undefined) &&
    stop.turn === (session.turn ?? session.since);
  const stops = pendingStops(context, sessionId).filter(
    (stop) => isMeant(stop) && REPLY_STEPS.isStillDue(context, stop),
  );
  for (const stop of ends ? stops : []) noteStopTold(context, stop);
  if (ends && stops.length > 0) startJob(context, { type: 'wake' });
  return stops.length > 0;
}

function take(context: Context, order: Reply): boolean {
  return 'take' in REPLY_STEPS.claim && REPLY_STEPS.claim.take(context, order);
}

/** Its turn is over. The note waits for the next turn, or for the person where the turn ended before the stop came. */
function settleStop(context: Context, stop: Reply): void {
  const { host, sessionId, from, text, masked } = stop;
  if (!take(context, stop)) return;
  const note = newReply(context, { host, sessionId, from, text, masked });
  if (stopToldAt(context, stop) === undefined) {
    if (text) keepBack(context, note, 'it is the note of a stop that came after its turn had ended');
    recordReply(context, stop, { clearedAt: iso(context.now()), failure: undefined });
    dropReply(context.env, stop.id);
    return;
  }
  if (text) acceptReply(context, { ...note, when: 'next-turn' });
  changeSession(context, sessionId, (session) =>
    session && session.turn === stop.turn ? stopped(session, context.now()) : undefined,
  );
  REPLY_STEPS.confirm(context, stop);
}

async function followStop(context: Context, stop: Reply): Promise<void> {
  const running = (): SessionRow | undefined =>
    gatherRows(context).find(
      (row) => row.host === stop.host && row.id === stop.sessionId && row.turn === stop.turn && !isGone(row),
    );
  const interrupt = clientNamed(running()?.agent ?? '')?.stopping?.interrupt;
  const isEnding = (): boolean => Date.now() < (stopToldAt(context, stop) ?? 0) + ENDS_WITHIN;
  let failure: string | undefined;
  if (interrupt && !isEnding()) {
    // Noted first, as the client's own hook may tell of the turn's end before the call returns.
    noteStopTold(context, stop);
    failure = await interrupt(stop.sessionId, context.env).then(() => undefined, messageOf);
  }
  while (running() && isEnding()) await setTimeout(LOOK_EVERY_MS);
  if (!running()) settleStop(context, stop);
  else if (stopToldAt(context, stop))
    recordReply(context, stop, { failure: failure ?? 'its client was told, and the turn has not ended' });
}

/** On the session's host. A resume that fails is never tried again. */
export function resumeNow(context: Context, order: Reply): void {
  if (!take(context, order)) return;
  try {
    const row = gatherRows(context).find(({ host, id }) => host === order.host && id === order.sessionId);
    if (row && row.health !== 'dead') throw new Error('it may be running again');
    relaunch(context, order.sessionId);
    REPLY_STEPS.confirm(context, order);
  } catch (error) {
    REPLY_STEPS.giveUp?.(context, order, messageOf(error));
  }
}

/** Part of the wake job, and so of `tick`. */
export async function carryOutOrders(context: Context): Promise<void> {
  const orders = queuedReplies(context.env).filter(({ host, order }) => order && host === context.store.host);
  for (const order of orders) if (order.order === 'resume') resumeNow(context, order);
  await Promise.all(orders.filter(({ order }) => order === 'stop').map((stop) => followStop(context, stop)));
}
