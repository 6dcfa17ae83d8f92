import { MOST_REPLY_CHARACTERS, type Reply, type ReplyRecord } from '../../../schemas/reply';
import { clientNamed } from '../../clients/all';
import { assertPerson } from '../../domain/caller';
import { NeedsError, Refused } from '../../domain/errors';
import { resolveId } from '../../domain/resolve';
import { lastTurnOf, redactedStart } from '../../domain/sessions/message';
import {
  answering,
  ENTRY_HAS_GONE,
  endOfReply,
  isGone,
  isReplyTo,
  mayYetBeDelivered,
  NEW_QUESTION,
  QUESTION_PASSED,
  type ReplyRow,
  replyRowOf,
  whyNoReply,
  whyNotAtReset,
} from '../../domain/sessions/replies';
import { type Fleet, type SessionRow, sessionRows } from '../../domain/sessions/rows';
import { iso } from '../../domain/time';
import { REPLIES } from '../../store/kinds/all';
import { assertCanProve, proved } from '../../store/proof/proof';
import { Collection } from '../../store/records/collection';
import { seal } from '../../system/state/keys';
import { dropReply, moveReply, provenReply, saveReply } from '../../system/state/reply-queue';
import type { Context } from '../context/context';
import { startJob } from '../context/jobs';
import { announce, passGate } from '../events/events';
import { forgetShownQuestion, lastShownQuestion } from '../needs/shown';
import {
  acceptReply,
  asKnownHere,
  CLEAR,
  keepBack,
  newReply,
  readReply,
  recordReply,
  shownReply,
} from '../sessions/replies';
import { markRead } from '../status/looks';
import { findSession, gatherRows, gatherSessions } from '../status/status';
import { assertTrustedBy, sealingKeyOf, sendSigned, subjectOfReply } from '../trust/keys';

export function checkedText(typed: string): string {
  const text = typed
    .replace(/^\uFEFF/, '')
    .replaceAll('\r\n', '\n')
    .trim();
  if (text === '') throw new NeedsError('usage', 'The reply is empty.', 'Give the text to send.');
  if (text.includes('\0')) throw new NeedsError('usage', 'The reply holds a NUL character.', 'Send plain text.');
  if (text.length <= MOST_REPLY_CHARACTERS) return text;
  const message = `The reply has ${text.length} characters, and ${MOST_REPLY_CHARACTERS} is the most.`;
  throw new NeedsError('usage', message, 'Put it in a file, and reply with its path.');
}

/** Refuses an act that the session cannot take, or that would not count on its host. */
export function assertReachable(context: Context, session: SessionRow, whyNot: string | undefined): void {
  const { id, host, failure } = session;
  // Its own refusal has the whole command that pairs the two.
  if (host !== context.store.host && (session.health === 'dead' || !isGone(session))) assertTrustedBy(context, host);
  const elsewhere =
    failure?.cause === 'crash' ? `\`needs resume ${id}\` starts it again.` : '`needs status` shows the live ones.';
  if (whyNot)
    throw new Refused(
      `${whyNot} Nothing was sent.`,
      isGone(session) ? elsewhere : `\`needs jump ${id}\` goes to its pane.`,
    );
  assertCanProve(context.store);
}

function rowsOf(context: Context, records: ReplyRecord[]): ReplyRow[] {
  const isPending = records.some((reply) => !endOfReply(reply));
  const fleet = isPending ? gatherSessions(context) : undefined;
  const sessions = fleet ? sessionRows(fleet, [], context.now()) : [];
  // Not the fleet's own list, which lacks one that has been delivered since its record was read.
  const provenReplies = new Set(
    records.flatMap((each) => (!endOfReply(each) && provenReply(context.env, each.id)?.id) || []),
  );
  return records.map((record) =>
    replyRowOf(record, sessions, { here: context.store.host, provenReplies }, context.now()),
  );
}

export function replyRowsOf(context: Context, stored: ReplyRecord[]): ReplyRow[] {
  const known = new Map(asKnownHere(context, stored).map((record) => [record.id, record]));
  const records = stored.map((record) => known.get(record.id) ?? record);
  return rowsOf(context, records);
}

/** Every reply in the store, oldest first. */
export function listReplies(context: Context): ReplyRow[] {
  return rowsOf(context, asKnownHere(context, new Collection(context.store, REPLIES).records()));
}

function findReply(context: Context, text: string): ReplyRow {
  return resolveId('reply', listReplies(context), text);
}

/** Asks for a reply not to be delivered. It is final only where we know that no carrier has it, or ever will. */
function takeBack(context: Context, reply: Omit<Reply, 'heldBack'>, isFinal: boolean): void {
  const at = iso(context.now());
  const clears = [proved(context.store, CLEAR, { reply: reply.id }, at)];
  recordReply(context, reply, { clears, ...(isFinal && { clearedAt: at }) });
  if (isFinal) dropReply(context.env, reply.id);
}

/** The replies that a new one is sent in place of: those that may never have arrived, and any stuck with the same text. */
function replacedBy(context: Context, fleet: Fleet, session: SessionRow, text: string): ReplyRecord[] {
  const shown = redactedStart(text, MOST_REPLY_CHARACTERS);
  return (fleet.replies ?? []).filter(
    (each) =>
      isReplyTo(each, session) &&
      !each.order &&
      (each.text === shown || (!each.acceptedAt && !each.heldBack)) &&
      replyRowOf(each, [session], fleet, context.now()).status === 'undelivered',
  );
}

export function send(context: Context, reply: Reply, session: SessionRow): ReplyRecord {
  if (session.host === context.store.host) {
    const record = acceptReply(context, reply);
    if (!reply.order && clientNamed(session.agent)?.speak) startJob(context, { type: 'wake' });
    return record;
  }
  const key = sealingKeyOf(context, session.host, shownReply(reply).text !== reply.text);
  saveReply(context.env, reply, 'sent');
  const record = recordReply(context, reply);
  sendSigned(context, session.host, subjectOfReply(session.id), seal(key, JSON.stringify(reply)));
  return record;
}

export interface ReplyOptions {
  /** The session's `question` as it was shown, or empty for none. Without it, the one that this host last showed. */
  question?: string | undefined;
  /** It reaches a running turn by its next tool result, in place of waiting for the turn's end. */
  now?: boolean | undefined;
  /** It waits until the session's rate limit resets. */
  atReset?: boolean | undefined;
}

/** Succeeds once the reply is queued, stored for another host, or kept back. `status` shows it until it is delivered. */
export function replyToSession(
  context: Context,
  named: string,
  typed: string,
  options: ReplyOptions & Pick<Reply, 'entry'> & { isToMany?: boolean } = {},
): ReplyRow {
  const { store, caller } = context;
  assertPerson(caller, 'reply to a session');
  const text = checkedText(typed);
  const { row: session, record: stored, fleet } = findSession(context, named);
  const { id: sessionId, host } = session;
  const { now, atReset, entry } = options;
  assertReachable(context, session, atReset ? whyNotAtReset(session) : whyNoReply(session, now));
  const about = { sessionId, to: host };
  passGate(context, 'before:session.reply', () => ({ ...about, text }));
  const answers = answering(lastTurnOf(stored));
  const replaced = replacedBy(context, fleet, session, text);
  const replaces = replaced.map(({ id }) => id);
  const reply = newReply(context, {
    host,
    sessionId,
    from: store.host,
    text,
    answers,
    replaces,
    entry,
    when: now && session.turn ? 'now' : undefined,
    notBefore: (atReset && session.failure?.resetsAt) || undefined,
  });
  const asked = session.question ?? '';
  const shown = options.question ?? lastShownQuestion(context, session) ?? asked;
  const why = shown === asked ? undefined : asked ? NEW_QUESTION : QUESTION_PASSED;
  const record = why ? keepBack(context, reply, why) : send(context, reply, session);
  for (const old of replaced) {
    const isHere = old.host === store.host;
    if (isHere) moveReply(context.env, old.id, 'queued', 'kept-back');
    takeBack(context, old, isHere || !mayYetBeDelivered(old, session));
  }
  forgetShownQuestion(context, session);
  if (session.unread && !why && !options.isToMany)
    markRead(context, [{ id: sessionId, host, since: session.unread.since }]);
  announce(context, 'session.replied', { id: reply.id, ...about });
  return replyRowOf(record, [session], { ...fleet, provenReplies: new Set([reply.id]) }, context.now());
}

/** Sends a reply that was kept back, as the answer to what its session says now. */
export function sendAnyway(context: Context, id: string, options: ReplyOptions = {}): ReplyRow {
  assertPerson(context.caller, 'send a reply');
  const row = findReply(context, id);
  if (!row.heldBack) throw new Refused(`${row.id} is ${row.status}, and not held back.`, '`needs status` shows it.');
  // Anybody could have written the record's text, so the words come from the state folder.
  const reply = provenReply(context.env, row.id, ['kept-back', 'sent']);
  if (reply?.order) throw new Refused(`${row.id} is a ${reply.order}, and was for an earlier moment.`, 'Clear it.');
  const same = { now: reply?.when === 'now', entry: row.why === ENTRY_HAS_GONE ? undefined : reply?.entry };
  if (reply) return replyToSession(context, `${reply.host}:${reply.sessionId}`, reply.text, { ...options, ...same });
  throw new Refused(
    `This host does not have the words of ${row.id} as you typed them.`,
    `Write it again with \`needs reply\`, or send it from ${row.from}.`,
  );
}

/** Takes back a reply that still waits, or takes one that is undelivered out of the status. */
export function clearReply(context: Context, text: string): ReplyRow {
  const { env, store } = context;
  assertPerson(context.caller, 'clear a reply');
  assertCanProve(store);
  const row = findReply(context, text);
  const record = readReply(context, row.id);
  const isHere = row.host === store.host;
  if (row.status === 'delivered' && row.why && !record?.clearedAt) {
    recordReply(context, row, { clearedAt: iso(context.now()) });
    return row;
  }
  // A carrier may be claiming it at this moment. Only one of the two moves can succeed.
  const isInTime =
    !isHere ||
    moveReply(env, row.id, 'queued', 'kept-back') ||
    !provenReply(env, row.id, row.status === 'queued' ? ['taken', 'delivered'] : ['delivered']);
  if (row.status === 'delivered' || !isInTime)
    throw new Refused(`${row.id} has been delivered.`, 'Send another reply to correct it.');
  const session = gatherRows(context).find((each) => isReplyTo(row, each));
  const isFinal = isHere || !record || !mayYetBeDelivered(record, session);
  if (!isFinal) assertTrustedBy(context, row.host);
  if (row.status !== 'cleared' || isHere) takeBack(context, row, isFinal);
  const { heldBack: _heldBack, ...cleared } = row;
  return { ...cleared, status: isFinal || row.status === 'cleared' ? 'cleared' : 'clearing', why: null };
}
