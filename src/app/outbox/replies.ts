import { MOST_REPLY_CHARACTERS, type Reply } from '../../../schemas/reply';
import { NeedsError, orNothing } from '../../domain/errors';
import { type LastTurn, lastTurnOf } from '../../domain/sessions/message';
import { ENTRY_HAS_GONE, endOfReply, isReplyId, startsTurn, whyKeptBack } from '../../domain/sessions/replies';
import { iso } from '../../domain/time';
import { unseal } from '../../system/state/keys';
import { forgetOldTurns, notedLastTurn } from '../../system/state/notes';
import {
  dropReply,
  forgetOldReplies,
  isRestored,
  moveReply,
  provenReply,
  queuedReplies,
  repliesAt,
} from '../../system/state/reply-queue';
import { entryToHandOut, takeHandedOut } from '../board/hand-out';
import type { Context } from '../context/context';
import { type Job, startJob } from '../context/jobs';
import { readSession } from '../sessions/records';
import { acceptReply, isTakenBack, keepBack, readReply, recordReply } from '../sessions/replies';
import { isFresh, sessionsWithArrivals, subjectOfReply, takeSigned } from '../trust/keys';
import { cutForHook, type Steps } from './outbox';

// A reply is pending for as long as it is in this machine's queue. Its record in the store only shows what became of it.

type Request = Pick<Job & { type: 'review' }, 'request' | 'key'>;

/** Queues the replies that trusted hosts have signed for a session of this one, and answers their requests for its diff. */
export function acceptSignedReplies(context: Context, sessionId: string): void {
  for (const signed of takeSigned(context, subjectOfReply(sessionId))) {
    const reply = orNothing<Reply & { review?: Request }>(() => JSON.parse(unseal(context.env, signed.body) ?? ''));
    if (reply?.review && isFresh(signed, context.now()))
      startJob(context, { ...reply.review, type: 'review', sessionId });
    if (!reply || !isReplyId(reply.id)) continue;
    const record = readReply(context, reply.id);
    // The state folder, which knows what was taken, may have come back from a backup.
    if (record?.deliveredAt || record?.expiredAt) continue;
    if (isFresh(signed, context.now())) acceptReply(context, reply);
    else recordReply(context, reply, { expiredAt: iso(context.now()) });
  }
}

/** What the session last said. The text is from the hooks' own note, as an agent can edit the record. */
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
  if (reply.entry && entryToHandOut(context, reply.entry, reply.host)?.text.trim() !== reply.text)
    return ENTRY_HAS_GONE;
  return whyKeptBack(reply, lastTurnHere(context, reply.sessionId));
}

/** Whether a queued reply may go to its session as things stand. One that may not leaves the queue, and says why. */
function isDeliverable(context: Context, reply: Reply): boolean {
  const { env } = context;
  const record = readReply(context, reply.id);
  const isCopy = isRestored(env, reply.id);
  const hasEnded = isCopy && (record?.deliveredAt || record?.clearedAt || provenReply(env, reply.id, ['delivered']));
  const isCleared = isTakenBack(context, record);
  const why = whyNotNow(context, reply, isCopy);
  if (!isCleared && !why) return true;
  if (!moveReply(env, reply.id, 'queued', 'kept-back')) return false;
  if (hasEnded || isCleared) dropReply(env, reply.id);
  else if (why) keepBack(context, reply, why);
  if (isCleared && !hasEnded) recordReply(context, reply, { clearedAt: iso(context.now()) });
  return false;
}

function recordDelivery(context: Context, reply: Reply): void {
  if (moveReply(context.env, reply.id, 'taken', 'delivered') && reply.entry) takeHandedOut(context, reply.entry);
  recordReply(context, reply, { deliveredAt: iso(context.now()), failure: undefined });
}

/** A store that came back from a backup has forgotten a delivery, and a reply that is kept back may have been cleared. */
function bringRecordsUpToDate(context: Context): void {
  const { env } = context;
  for (const reply of repliesAt(env, 'delivered')) {
    const record = readReply(context, reply.id);
    if (record && !record.deliveredAt) recordDelivery(context, reply);
  }
  for (const reply of [...repliesAt(env, 'kept-back'), ...repliesAt(env, 'sent')]) {
    const record = readReply(context, reply.id);
    const isCleared = reply.heldBack !== undefined && isTakenBack(context, record);
    if (isCleared) recordReply(context, reply, { clearedAt: iso(context.now()) });
    if (isCleared || (!reply.heldBack && record && endOfReply(record))) dropReply(env, reply.id);
  }
}

const DEEDS = {
  now: 'sent this from their inbox, for you to act on now',
  'next-turn': 'stopped your last turn, with this note',
};

export function describeReply({ id, dialogId, when, text }: Reply): string {
  const what = dialogId
    ? 'allowed your last request from their inbox, and added this note'
    : ((when && DEEDS[when]) ?? 'replied from their inbox');
  return `The person ${what} (${id}):\n${text}`;
}

export const REPLY_STEPS: Steps<Reply> = {
  // A dialog's note may be longer than any reply.
  textOf: (reply) =>
    describeReply({ ...reply, text: cutForHook(reply.text, MOST_REPLY_CHARACTERS, `wait ${reply.id}`) }),
  wordsOf: ({ text }) => text,
  promptOf: (reply) => (startsTurn(reply) ? reply.text : undefined),
  wakesFor: (_context, _sessionId, replies) =>
    replies.map(({ id }) => ({
      key: id,
      notice: `the person has replied to you. Run \`needs wait ${id}\` to read it.`,
    })),
  isStillDue: isDeliverable,
  claim: { take: ({ env }, { id }) => moveReply(env, id, 'queued', 'taken') },
  confirm: recordDelivery,
  putBack(context, reply, failure) {
    moveReply(context.env, reply.id, 'taken', 'queued');
    if (failure) recordReply(context, reply, { failure });
  },
  giveUp(context, reply, failure) {
    recordReply(context, reply, { failure });
    dropReply(context.env, reply.id);
  },
  claimed: ({ env }, id) => provenReply(env, id, ['taken']),
  sweep(context) {
    forgetOldReplies(context.env, context.now());
    forgetOldTurns(context.env, context.now());
    for (const sessionId of sessionsWithArrivals(context)) acceptSignedReplies(context, sessionId);
    bringRecordsUpToDate(context);
    // The queue is the machine's, and may have replies of another store.
    const queued = queuedReplies(context.env).filter(({ host }) => host === context.store.host);
    return queued.filter((reply) => isDeliverable(context, reply)).map(({ sessionId }) => sessionId);
  },
};

/** What a wake points to. It comes from the state folder, never from the store. */
export function readProvenReply(context: Context, id: string): Reply {
  const { env, caller } = context;
  const queued = provenReply(env, id, ['queued']);
  const reply = queued && isDeliverable(context, queued) ? queued : provenReply(env, id, ['taken', 'delivered']);
  if (reply && (caller.sessionId === '' || caller.sessionId === reply.sessionId)) {
    const { answers: _answers, replaces: _replaces, masked: _masked, ...told } = reply;
    return told;
  }
  throw new NeedsError('not-found', `This host holds no reply ${id} for this session.`, 'Go on without it.');
}
