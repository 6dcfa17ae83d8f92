import type { Reply, ReplyRecord } from '../../../schemas/reply';
import { MINUTE, millis } from '../time';
import type { SessionRow } from './rows';

export interface ReplyRow extends Reply {
  status: 'queued' | 'delivered' | 'undelivered' | 'cleared';
  /** Why it is undelivered. */
  why: string | null;
}

/** How long a signed answer or reply counts, either way, as clocks differ. Two runs of `tick` are well within it. */
export const FRESH_FOR = 10 * MINUTE;
/** An idle session takes a reply within seconds. Word of that needs a sync or two to reach another host. */
const TAKEN_WITHIN = { here: MINUTE / 2, elsewhere: 3 * MINUTE };

/** Nothing while the reply is pending. */
export function endOfReply(reply: Pick<ReplyRecord, 'deliveredAt' | 'clearedAt'>): 'delivered' | 'cleared' | undefined {
  if (reply.deliveredAt) return 'delivered';
  return reply.clearedAt ? 'cleared' : undefined;
}

export const SESSION_IS_GONE = 'its session has ended, or /clear has replaced it';

export interface ReplyView {
  here: string;
  /** The replies that this host has proof of. */
  provenReplies?: ReadonlySet<string> | undefined;
}

export function isGone({ health, mark, agentState }: SessionRow): boolean {
  return health === 'dead' || mark === 'stopped' || agentState === 'ended';
}

/** Its turn has yet to end, so a reply must wait. */
export function isInTurn({ agentState, dialogs }: SessionRow): boolean {
  return agentState === 'running' || dialogs.length > 0;
}

function whyUndelivered(
  reply: ReplyRecord,
  session: SessionRow | undefined,
  view: ReplyView,
  now: number,
): string | null {
  const { id, host, from, at, acceptedAt, failure } = reply;
  const isHere = host === view.here;
  if (failure) return failure;
  if (!session || isGone(session)) return SESSION_IS_GONE;
  if (isHere && (acceptedAt || from === host) && !view.provenReplies?.has(id))
    return 'nothing on this host shows it to be yours';
  if (!acceptedAt) return Math.abs(now - millis(at)) > FRESH_FOR ? `${host} did not take it while it was fresh` : null;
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
  const { id, host, sessionId, from, at, text, dialogId, deliveredAt, clearedAt } = reply;
  const fields = { id, host, sessionId, from, at, text, ...(dialogId && { dialogId }) };
  const end = endOfReply({ deliveredAt, clearedAt });
  if (end) return { ...fields, status: end, why: null };
  const session = sessions.find((each) => each.host === host && each.id === sessionId);
  const why = whyUndelivered(reply, session, view, now);
  return { ...fields, status: why ? 'undelivered' : 'queued', why };
}

/** A closing question that a reply is on its way to no longer needs the person. A dialog still does. */
export function withQueuedReply(session: SessionRow, replies: readonly ReplyRow[]): SessionRow {
  const isAnswered = replies.some(
    ({ host, sessionId, status, dialogId }) =>
      status === 'queued' && !dialogId && host === session.host && sessionId === session.id,
  );
  if (!isAnswered || session.mark !== 'needs-you' || isInTurn(session)) return session;
  return { ...session, mark: 'working', wait: null, foldedInto: null, snoozedUntil: undefined };
}
