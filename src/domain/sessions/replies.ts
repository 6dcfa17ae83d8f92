import { REPLY_ID } from '../../../schemas/names';
import type { Reply, ReplyContent, ReplyRecord } from '../../../schemas/reply';
import { canonical, sha256 } from '../hash';
import type { Named } from '../resolve';
import { MINUTE, millis } from '../time';
import type { LastTurn } from './message';
import type { Fleet, SessionRow } from './rows';

export function isReplyId(text: string): boolean {
  return new RegExp(`^${REPLY_ID}$`).test(text);
}

export function contentOfReply(reply: ReplyContent): ReplyContent {
  const { id, host, sessionId, from, at, text, dialogId, order, when, notBefore, entry } = reply;
  const given = Object.entries({ dialogId, order, when, notBefore, entry }).filter(([, value]) => value !== undefined);
  return { id, host, sessionId, from, at, text, ...Object.fromEntries(given) };
}

/** It is the person's next message, and no order or note. */
export function startsTurn({ dialogId, order, when }: ReplyContent): boolean {
  return !dialogId && !order && when !== 'next-turn';
}

export interface ReplyRow extends ReplyContent {
  /** `clearing` is one that the person has taken back, where its host has yet to say whether that was in time. */
  status: 'queued' | 'delivered' | 'undelivered' | 'clearing' | 'cleared';
  /** Why it is undelivered, or that it was delivered in spite of a clear. */
  why: string | null;
  /** It is undelivered because its question has passed, or a new one has come. The person may send it anyway. */
  heldBack?: true;
}

/** How long a signed answer or reply counts, either way, as clocks differ. Two runs of `tick` are well within it. */
export const FRESH_FOR = 10 * MINUTE;
/** An idle session takes a reply within seconds. Word of that needs a sync or two to reach another host. */
const TAKEN_WITHIN = { here: MINUTE / 2, elsewhere: 3 * MINUTE };

/** Nothing while the reply is pending, or the person has yet to see that their clear came too late. */
export function endOfReply({ deliveredAt, clearedAt, clears }: ReplyRecord): 'delivered' | 'cleared' | undefined {
  if (deliveredAt) return clears && !clearedAt ? undefined : 'delivered';
  return clearedAt ? 'cleared' : undefined;
}

/** What a reply that is written now answers. */
export function answering({ since, text, asks }: LastTurn): NonNullable<Reply['answers']> {
  return { turn: sha256(canonical([since, text])), asks };
}

export const NEW_QUESTION = 'the session has asked something new since you wrote it';
export const QUESTION_PASSED = 'the question that it answers has passed';

/** Why the reply must not reach the session as it stands; nothing where it may. A note answers no question. */
export function whyKeptBack(reply: Reply, turn: LastTurn): string | undefined {
  const { answers } = reply;
  if (!startsTurn(reply) || (!turn.asks && !answers?.asks) || answers?.turn === answering(turn).turn) return undefined;
  return turn.asks ? NEW_QUESTION : QUESTION_PASSED;
}

export const ENTRY_HAS_GONE = 'its entry has been taken from the board, or reworded';
export const SESSION_IS_GONE = 'its session has ended, or /clear has replaced it';

type ReplyView = Pick<Fleet, 'here' | 'provenReplies'>;

export function isReplyTo(reply: Pick<Reply, 'host' | 'sessionId'>, { host, id }: Named): boolean {
  return reply.host === host && reply.sessionId === id;
}

export function isGone({ health, mark, agentState }: SessionRow): boolean {
  return health === 'dead' || mark === 'stopped' || agentState === 'ended';
}

/** Its turn has yet to end, so a reply must wait. */
export function isInTurn({ agentState, sideTurn, dialogs }: SessionRow): boolean {
  return agentState === 'running' || sideTurn?.isRunning === true || dialogs.length > 0;
}

function whyUndelivered(
  reply: ReplyRecord,
  session: SessionRow | undefined,
  view: ReplyView,
  now: number,
): string | null {
  const { id, host, from, at, acceptedAt, expiredAt, heldBack, failure } = reply;
  const isHere = host === view.here;
  if (expiredAt) return `it came to ${host} too late, and will never be delivered`;
  if (failure) return failure;
  if (!session || (isGone(session) && !reply.order)) return SESSION_IS_GONE;
  if (heldBack) return heldBack;
  if (isHere && (acceptedAt || from === host) && !view.provenReplies?.has(id))
    return 'nothing on this host shows it to be yours';
  // Only the session's host knows whether it came in time, as the clocks may differ.
  if (!acceptedAt) return Math.abs(now - millis(at)) > FRESH_FOR ? `${host} has not said that it took it` : null;
  // The reset of a limit is noticed by the next `tick`.
  const dueAt = Math.max(millis(acceptedAt), millis(session.since), millis(reply.notBefore) + MINUTE);
  const mayWait = isInTurn(session) || reply.when === 'next-turn' || reply.order === 'stop';
  if (mayWait || now - dueAt <= TAKEN_WITHIN[isHere ? 'here' : 'elsewhere']) return null;
  if (reply.order) return `${host} has not started it`;
  return `its session is idle and has not taken it; \`needs doctor\` on ${host} checks the set-up`;
}

/** The one derivation of what has become of a reply. */
export function replyRowOf(
  reply: ReplyRecord,
  sessions: readonly SessionRow[],
  view: ReplyView,
  now: number,
): ReplyRow {
  const { host, deliveredAt, clears } = reply;
  const fields = contentOfReply(reply);
  if (deliveredAt) return { ...fields, status: 'delivered', why: clears ? 'your clear came too late' : null };
  if (reply.clearedAt) return { ...fields, status: 'cleared', why: null };
  const session = sessions.find((each) => isReplyTo(reply, each));
  if (clears && host !== view.here)
    return { ...fields, status: mayYetBeDelivered(reply, session) ? 'clearing' : 'cleared', why: null };
  const why = whyUndelivered(reply, session, view, now);
  return { ...fields, status: why ? 'undelivered' : 'queued', why, ...(why === reply.heldBack && { heldBack: true }) };
}

export function mayYetBeDelivered(
  { expiredAt, heldBack, order }: ReplyRecord,
  session: SessionRow | undefined,
): boolean {
  return !expiredAt && !heldBack && session !== undefined && (order === 'resume' || !isGone(session));
}

// Why the person cannot do a thing to a session as it stands. The screens and the operations both ask these.

const HAS_ENDED = 'The session has ended, or /clear has replaced it.';

export function whyNoReply(session: SessionRow, isForNow = false): string | undefined {
  if (isGone(session))
    return session.failure ? 'The session has crashed, so it takes no reply until it is resumed.' : HAS_ENDED;
  return isForNow && session.turn ? session.noReplyNow : session.noReply;
}

export function whyNoStop(session: SessionRow): string | undefined {
  if (isGone(session)) return HAS_ENDED;
  return session.turn ? session.noStop : 'The session has no turn running.';
}

export function whyNoResume({ health, noResume }: SessionRow): string | undefined {
  if (health === 'dead') return noResume;
  return health === 'alive' ? 'The session still runs.' : 'The session may still run: its process cannot be seen.';
}

export function whyNotAtReset(session: SessionRow): string | undefined {
  const { failure } = session;
  if (failure?.cause !== 'limit') return 'The session has met no rate limit.';
  if (failure.goesOn) return 'Its client goes on by itself when the limit resets.';
  return whyNoReply(session) ?? (failure.resetsAt ? undefined : 'Its client has not said when the limit resets.');
}

export function whyNoWork(session: SessionRow): string | undefined {
  return (
    whyNoReply(session) ?? (session.mark === 'idle' || session.mark === 'done' ? undefined : 'The session is not idle.')
  );
}
