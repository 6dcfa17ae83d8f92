import type { Reply } from '../../../schemas/reply';
import { clientNamed } from '../../clients/all';
import { messageOf } from '../../domain/errors';
import { isGone, isInTurn, SESSION_IS_GONE } from '../../domain/sessions/replies';
import { type SessionRow, sessionRows } from '../../domain/sessions/rows';
import { DAY, iso } from '../../domain/time';
import { dropReply, forgetRepliesTakenBefore, putReplyBack, queuedReplies, takeReply } from '../../system/reply-queue';
import type { Context } from '../context/context';
import { ownSessions } from '../sessions/indexed';
import { gatherSessions } from '../status/status';
import { hasUntakenSigned } from '../trust/signed';
import { acceptSignedReplies } from './arrivals';
import { readReply, recordReply } from './records';

/** Takes a reply for one carrier, unless another has it, or the person has taken it back on some other host. */
export function claimReply(context: Context, { id }: Reply): boolean {
  if (!readReply(context, id)?.clearedAt) return takeReply(context.env, id);
  dropReply(context.env, id);
  return false;
}

export function recordDelivery(context: Context, reply: Reply): void {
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

/** Takes in what other hosts have signed, and speaks to each idle session whose client lets us do so from outside. */
export async function deliverReplies(context: Context): Promise<void> {
  forgetRepliesTakenBefore(context.env, context.now() - DAY);
  for (const { id } of hasUntakenSigned(context) ? ownSessions(context) : []) acceptSignedReplies(context, id);
  const waitedFor = new Set(queuedReplies(context.env).map(({ sessionId }) => sessionId));
  if (waitedFor.size === 0) return;
  for (const session of sessionRows(gatherSessions(context), [], context.now())) {
    if (session.host !== context.store.host || !waitedFor.has(session.id)) continue;
    if (isGone(session)) giveUpRepliesTo(context, session.id);
    else await speakTo(context, session);
  }
}
