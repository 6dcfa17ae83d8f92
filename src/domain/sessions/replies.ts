import { REPLY_ID } from '../../../schemas/names';
import type { Reply, ReplyRecord } from '../../../schemas/reply';
import { canonical, sha256 } from '../hash';
import type { Named } from '../resolve';
import { MINUTE, millis } from '../time';
import type { LastTurn } from './message';
import type { Fleet, SessionRow } from './rows';

export function isReplyId(text: string): boolean {
  return new RegExp(`^${REPLY_ID}$`).test(text);
}

export interface ReplyRow extends Pick<Reply, 'id' | 'host' | 'sessionId' | 'from' | 'at' | 'text' | 'dialogId'> {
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

/** Why the reply must not reach the session as it stands; nothing where it may. A dialog's note answers its dialog. */
export function whyKeptBack({ answers, dialogId }: Reply, turn: LastTurn): string | undefined {
  if (dialogId || (!turn.asks && !answers?.asks) || answers?.turn === answering(turn).turn) return undefined;
  return turn.asks ? NEW_QUESTION : QUESTION_PASSED;
}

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
  if (!session || isGone(session)) return SESSION_IS_GONE;
  if (heldBack) return heldBack;
  if (isHere && (acceptedAt || from === host) && !view.provenReplies?.has(id))
    return 'nothing on this host shows it to be yours';
  // Only the session's host knows whether it came in time, as the clocks may differ.
  if (!acceptedAt) return Math.abs(now - millis(at)) > FRESH_FOR ? `${host} has not said that it took it` : null;
  const idleFor = isInTurn(session) ? 0 : now - Math.max(millis(acceptedAt), millis(session.since));
  if (idleFor <= TAKEN_WITHIN[isHere ? 'here' : 'elsewhere']) return null;
  return `its session is idle and has not taken it; \`needs doctor\` on ${host} checks the set-up`;
}

/** The one derivation of what has become of a reply. */
export function replyRowOf(
  reply: ReplyRecord,
  sessions: readonly SessionRow[],
  view: ReplyView,
  now: number,
): ReplyRow {
  const { id, host, sessionId, from, at, text, dialogId, deliveredAt, clears } = reply;
  const fields = { id, host, sessionId, from, at, text, ...(dialogId && { dialogId }) };
  if (deliveredAt) return { ...fields, status: 'delivered', why: clears ? 'your clear came too late' : null };
  if (reply.clearedAt) return { ...fields, status: 'cleared', why: null };
  const session = sessions.find((each) => isReplyTo(reply, each));
  if (clears && host !== view.here)
    return { ...fields, status: mayYetBeDelivered(reply, session) ? 'clearing' : 'cleared', why: null };
  const why = whyUndelivered(reply, session, view, now);
  return { ...fields, status: why ? 'undelivered' : 'queued', why, ...(why === reply.heldBack && { heldBack: true }) };
}

export function mayYetBeDelivered({ expiredAt, heldBack }: ReplyRecord, session: SessionRow | undefined): boolean {
  return !expiredAt && !heldBack && session !== undefined && !isGone(session);
}
