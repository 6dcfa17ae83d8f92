import type { Reply } from '../../../schemas/reply';
import type { Client, HookEvent } from '../../clients/client';
import type { SessionEvent } from '../../domain/sessions/event';
import { hasReplyPlugin, queuedReplies } from '../../system/reply-queue';
import type { Context } from '../context/context';
import type { Tell } from '../delivery/deliver';
import { openMailbox } from '../delivery/mailbox';
import { recordEvent } from '../sessions/record-event';
import { readSession } from '../sessions/records';

/** Most events come between two tool calls and change nothing, so the rest is loaded only when it is needed. */
const later = {
  deliver: () => require('../delivery/deliver') as typeof import('../delivery/deliver'),
  followAsker: () => require('../delivery/follow-asker') as typeof import('../delivery/follow-asker'),
  followUp: () => require('./follow-up') as typeof import('./follow-up'),
  place: () => require('../substates/place') as typeof import('../substates/place'),
  replies: () => require('../replies/by-hook') as typeof import('../replies/by-hook'),
  verdict: () => require('../turn-check/verdict') as typeof import('../turn-check/verdict'),
  wakeNotice: () => require('../delivery/wake-notice') as typeof import('../delivery/wake-notice'),
};

const TURN_GOES_ON: SessionEvent = { type: 'prompt', text: '', isFromPerson: false };

export function recordAndFollow(context: Context, client: Client, event: SessionEvent): void {
  const sender = { sessionId: context.caller.sessionId, agent: client.name };
  const plan = event.type === 'turn-end' ? later.verdict().planTurnCheck(context, event.turn) : undefined;
  const change = recordEvent(
    context,
    sender,
    event,
    plan?.finish ?? ((session) => later.place().placedIfQuick(context, session)),
  );
  if (!change) return;
  plan?.follow(change.after);
  later.followUp().followUp(context, event, change);
}

/** A dialog's note is due at once. A reply goes by a hook only where nothing can speak as the user, and between turns. */
function repliesDue({ env }: Context, client: Client, { sessionId, change }: HookEvent): Reply[] {
  const isBetweenTurns = change.type === 'turn-end' || (change.type === 'prompt' && !change.isFromPerson);
  const carriesAll = isBetweenTurns && !client.speak && !hasReplyPlugin(env);
  return queuedReplies(env, sessionId).filter(({ dialogId }) => dialogId || carriesAll);
}

function tellReplies(context: Context, replies: Reply[], tell: Tell): boolean {
  return replies.length > 0 && later.replies().tellReplies(context, replies, tell);
}

function deliverNews(context: Context, event: HookEvent, tell: Tell): boolean {
  const { sessionId, carriesMessages } = event;
  const closeMailbox = carriesMessages && openMailbox(context, sessionId);
  if (!closeMailbox) return false;
  if (event.speaksAsUser) return later.wakeNotice().pointToMessages(context, sessionId, (notice) => tell([notice]));
  return closeMailbox(later.deliver().deliverMessages(context, sessionId, tell));
}

/** A message that is delivered at a turn's end continues that turn, so then the turn has not ended. */
function takeTurnEnd(context: Context, client: Client, event: HookEvent, replies: Reply[], tell: Tell): void {
  // A reply must know first whether the turn ended on a question, which it was not written for.
  const isRecorded = replies.length > 0;
  if (isRecorded) recordAndFollow(context, client, event.change);
  let hasDelivered = false;
  try {
    hasDelivered = tellReplies(context, replies, tell) || deliverNews(context, event, tell);
  } finally {
    if (hasDelivered || !isRecorded) recordAndFollow(context, client, hasDelivered ? TURN_GOES_ON : event.change);
  }
}

/** Records one event of a client, and delivers the session's messages. `tell` is called once at most. */
export function takeHookEvent(context: Context, client: Client, event: HookEvent, tell: Tell): void {
  const replies = event.carriesMessages ? repliesDue(context, client, event) : [];
  if (event.change.type === 'turn-end') {
    takeTurnEnd(context, client, event, replies, tell);
    return;
  }
  let hasDelivered = false;
  try {
    // Before the record moves on: the turn that a wake starts ends the very wait that the reply answers.
    hasDelivered = tellReplies(context, replies, tell);
  } finally {
    try {
      recordAndFollow(context, client, event.change);
      const session = event.addResult && readSession(context, event.sessionId);
      if (session) later.followAsker().claimAddedNeed(context, session, event.addResult ?? '');
    } finally {
      if (!hasDelivered) deliverNews(context, event, tell);
    }
  }
}
