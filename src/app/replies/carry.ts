import type { Reply } from '../../../schemas/reply';
import { clientNamed } from '../../clients/all';
import { messageOf } from '../../domain/errors';
import { type LastTurn, lastTurnOf } from '../../domain/sessions/question';
import { endOfReply, isGone, isInTurn, SESSION_IS_GONE, whyHeldBack } from '../../domain/sessions/replies';
import { type SessionRow, sessionRows } from '../../domain/sessions/rows';
import { iso } from '../../domain/time';
import { forgetOldTurns, notedLastTurn } from '../../system/last-turns';
import {
  dropReply,
  forgetOldReplies,
  isRestored,
  moveReply,
  provenReply,
  putReplyBack,
  queuedReplies,
  repliesAt,
} from '../../system/reply-queue';
import type { Context } from '../context/context';
import { readSession } from '../sessions/records';
import { isTakenBack, readReply } from '../sessions/replies';
import { gatherSessions } from '../status/status';
import { sessionsWithArrivals } from '../trust/signed';
import { acceptSignedReplies } from './arrivals';
import { holdBack, recordReply } from './records';

/** What the session last said. The hooks' own note counts, and the record only adds a verdict that came later. */
function lastTurnHere(context: Context, sessionId: string): LastTurn {
  const session = readSession(context, sessionId);
  const recorded = session ? lastTurnOf(session) : { since: '', text: '', asks: false };
  const noted = notedLastTurn(context.env, [context.store.root, sessionId]);
  return noted ? { ...noted, asks: noted.asks || recorded.asks } : recorded;
}

function whyNotNow(context: Context, reply: Reply, isCopy: boolean): string | undefined {
  if (isCopy) return 'it came back from a backup, and may have been delivered already';
  const isDelivered = (id: string): unknown => provenReply(context.env, id, ['taken', 'delivered']);
  if (reply.replaces?.some(isDelivered)) return 'the reply that you sent before it was delivered after all';
  return whyHeldBack(reply, lastTurnHere(context, reply.sessionId));
}

/** Whether a queued reply may go to its session as things stand. One that may not leaves the queue, and says why. */
export function isDeliverable(context: Context, reply: Reply): boolean {
  const { env } = context;
  const record = readReply(context, reply.id);
  const isCopy = isRestored(env, reply.id);
  const hasEnded = isCopy && (record?.deliveredAt || record?.clearedAt || provenReply(env, reply.id, ['delivered']));
  const isCleared = isTakenBack(context, record);
  const why = whyNotNow(context, reply, isCopy);
  if (!isCleared && !why) return true;
  if (!moveReply(env, reply.id, 'queued', 'held')) return false;
  if (hasEnded || isCleared) dropReply(env, reply.id);
  else if (why) holdBack(context, reply, why);
  if (isCleared && !hasEnded) recordReply(context, reply, { clearedAt: iso(context.now()) });
  return false;
}

/** Takes out of a session's queue what must no longer be delivered, and gives the rest. */
export function deliverableReplies(context: Context, sessionId?: string): Reply[] {
  const queued = queuedReplies(context.env, sessionId).filter(({ host }) => host === context.store.host);
  return queued.filter((reply) => isDeliverable(context, reply));
}

/** Takes a reply for one carrier. Every way to a session leads through here. */
export function claimReply(context: Context, reply: Reply): boolean {
  return isDeliverable(context, reply) && moveReply(context.env, reply.id, 'queued', 'taken');
}

export function recordDelivery(context: Context, reply: Reply): void {
  moveReply(context.env, reply.id, 'taken', 'delivered');
  recordReply(context, reply, { deliveredAt: iso(context.now()), failure: undefined });
}

/** The reply stays undelivered, and is never tried again. */
export function giveUpReply(context: Context, reply: Reply, failure: string): void {
  recordReply(context, reply, { failure });
  dropReply(context.env, reply.id);
}

/** Neither the session that replaces this one, nor this one when it is resumed, gets them unasked. */
export function giveUpRepliesTo(context: Context, sessionId: string): void {
  for (const reply of queuedReplies(context.env, sessionId)) giveUpReply(context, reply, SESSION_IS_GONE);
}

/** All that wait go as one message, since the first would start a turn that the rest must wait for. */
export function spokenText(replies: Reply[]): string {
  return replies.map(({ text }) => text).join('\n\n');
}

async function speakTo(context: Context, session: SessionRow): Promise<void> {
  const client = clientNamed(session.agent);
  if (!client?.speak || isInTurn(session)) return;
  const replies = queuedReplies(context.env, session.id).filter((reply) => claimReply(context, reply));
  if (replies.length === 0) return;
  try {
    await client.speak(session.id, spokenText(replies), context.env);
  } catch (error) {
    for (const { id } of replies) putReplyBack(context.env, id);
    for (const reply of replies) recordReply(context, reply, { failure: messageOf(error) });
    return;
  }
  for (const reply of replies) recordDelivery(context, reply);
}

/** A store that came back from a backup has forgotten a delivery, and a reply that is held may have been cleared. */
function bringRecordsUpToDate(context: Context): void {
  const { env } = context;
  for (const reply of repliesAt(env, 'delivered')) {
    const record = readReply(context, reply.id);
    if (record && !record.deliveredAt) recordDelivery(context, reply);
  }
  for (const reply of [...repliesAt(env, 'held'), ...repliesAt(env, 'sent')]) {
    const record = readReply(context, reply.id);
    const isCleared = reply.heldBack !== undefined && isTakenBack(context, record);
    if (isCleared) recordReply(context, reply, { clearedAt: iso(context.now()) });
    if (isCleared || (!reply.heldBack && record && endOfReply(record))) dropReply(env, reply.id);
  }
}

/** Takes in what other hosts have signed, and speaks to each idle session whose client lets us do so from outside. */
export async function deliverReplies(context: Context): Promise<void> {
  forgetOldReplies(context.env, context.now());
  forgetOldTurns(context.env, context.now());
  for (const sessionId of sessionsWithArrivals(context)) acceptSignedReplies(context, sessionId);
  bringRecordsUpToDate(context);
  const waitedFor = new Set(deliverableReplies(context).map(({ sessionId }) => sessionId));
  if (waitedFor.size === 0) return;
  for (const session of sessionRows(gatherSessions(context), [], context.now())) {
    if (session.host !== context.store.host || !waitedFor.has(session.id)) continue;
    if (isGone(session)) giveUpRepliesTo(context, session.id);
    else await speakTo(context, session);
  }
}
