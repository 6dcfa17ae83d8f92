import type { ReplyRecord } from '../../../schemas/reply';
import { clientNamed, whyNoReply } from '../../clients/all';
import { NeedsError, Refused } from '../../domain/errors';
import { by } from '../../domain/order';
import { assertPerson } from '../../domain/rulings/authority';
import { oneSession } from '../../domain/sessions/find-session';
import { endOfReply, isGone, type ReplyRow, replyRowOf } from '../../domain/sessions/replies';
import { type SessionRow, sessionRows } from '../../domain/sessions/rows';
import { iso, millis } from '../../domain/time';
import { REPLIES } from '../../store/kinds/replies';
import { Collection } from '../../store/records/collection';
import { dropReply } from '../../system/reply-queue';
import type { Context } from '../context/context';
import { startJob } from '../context/jobs';
import { announce, passGate } from '../events/announce';
import { gatherSessions } from '../status/status';
import { assertTrustedBy, sendSigned } from '../trust/signed';
import { subjectOf } from './arrivals';
import { acceptReply, MOST_REPLY_CHARACTERS, newReply, recordReply } from './records';

function checkedText(typed: string): string {
  const text = typed
    .replace(/^\uFEFF/, '')
    .replaceAll('\r\n', '\n')
    .trim();
  if (text === '') throw new NeedsError('usage', 'The reply is empty.', 'Give the text to send.');
  if (text.includes('\0')) throw new NeedsError('usage', 'The reply holds a NUL character.', 'Send plain text.');
  if (text.length <= MOST_REPLY_CHARACTERS) return text;
  throw new NeedsError(
    'usage',
    `The reply has ${text.length} characters, and ${MOST_REPLY_CHARACTERS} is the most.`,
    'Put it in a file, and reply with its path.',
  );
}

function assertReachable(session: SessionRow): void {
  const { id, agent } = session;
  if (isGone(session))
    throw new Refused(
      `Session ${id} has ended, or /clear has replaced it. Nothing was sent.`,
      '`needs status` shows the live ones.',
    );
  const why = whyNoReply(agent);
  if (why) throw new Refused(`${why} Nothing was sent.`, `Reply in its pane: \`needs jump ${id}\`.`);
}

export function replyRowsOf(context: Context, records: ReplyRecord[]): ReplyRow[] {
  const isPending = records.some((reply) => !endOfReply(reply));
  const fleet = isPending ? gatherSessions(context) : undefined;
  const sessions = fleet ? sessionRows(fleet, [], context.now()) : [];
  return records.map((record) => replyRowOf(record, sessions, fleet ?? { here: context.store.host }, context.now()));
}

/** Succeeds once the reply is queued on this host, or stored for the session's. `status` shows it until it is delivered. */
export function replyToSession(context: Context, sessionText: string, typed: string): ReplyRow {
  assertPerson(context.caller, 'reply to a session');
  const text = checkedText(typed);
  const fleet = gatherSessions(context, { naming: sessionText });
  const session = oneSession(sessionRows(fleet, [], context.now()), sessionText);
  assertReachable(session);
  const isHere = session.host === context.store.host;
  if (!isHere) assertTrustedBy(context, session.host);
  const about = { sessionId: session.id, to: session.host };
  passGate(context, 'before:session.reply', () => ({ ...about, text }));
  const reply = newReply(context, { host: session.host, sessionId: session.id, from: context.store.host, text });
  const record = isHere ? acceptReply(context, reply) : recordReply(context, reply);
  if (!isHere) sendSigned(context, session.host, subjectOf(session.id), { id: reply.id, text });
  else if (clientNamed(session.agent)?.speak) startJob(context, { type: 'wake' });
  announce(context, 'session.replied', { id: reply.id, ...about });
  const { id, host, sessionId, from, at } = reply;
  return {
    id,
    host,
    sessionId,
    from,
    at,
    text: record.text,
    status: record.deliveredAt ? 'delivered' : 'queued',
    why: null,
  };
}

/** Every reply that the store holds, oldest first. */
export function listReplies(context: Context): ReplyRow[] {
  return replyRowsOf(context, new Collection(context.store, REPLIES).records().sort(by(({ at }) => millis(at))));
}

/** Takes an undelivered reply out of the status, and takes back one that still waits. */
export function clearReply(context: Context, text: string): ReplyRow {
  assertPerson(context.caller, 'clear a reply');
  const part = text.trim().toLowerCase();
  const [row, ...others] = listReplies(context).filter(
    ({ id }) => part.length >= 4 && (id.startsWith(part) || id.endsWith(part)),
  );
  if (!row) throw new NeedsError('not-found', `No reply matches "${text}".`, '`needs status` shows them.');
  if (others.length > 0)
    throw new NeedsError('ambiguous', `"${text}" matches ${others.length + 1} replies.`, 'Give more of the id.');
  const { status, why: _why, ...reply } = row;
  if (status === 'delivered') throw new Refused(`${row.id} has been delivered.`, 'Send another reply to correct it.');
  dropReply(context.env, row.id);
  if (status !== 'cleared') recordReply(context, reply, { clearedAt: iso(context.now()) });
  return { ...reply, status: 'cleared', why: null };
}
