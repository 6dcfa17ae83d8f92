import type { Reply } from '../../../schemas/reply';
import { assertPerson } from '../../domain/caller';
import { NeedsError, Refused } from '../../domain/errors';
import { isInProject } from '../../domain/projects';
import { isGone, isReplyTo, type ReplyRow, whyNoResume, whyNoStop, whyNoWork } from '../../domain/sessions/replies';
import { type SessionRow, sessionOn } from '../../domain/sessions/rows';
import { type NextEntry, nextEntries } from '../../domain/sessions/work';
import { sessionName, type Told } from '../../domain/words/sessions';
import { REPLIES } from '../../store/kinds/all';
import { waitFor } from '../../system/files/poll';
import type { Context } from '../context/context';
import { announce } from '../events/events';
import { lastShownQuestion } from '../needs/shown';
import { resumeNow } from '../outbox/orders';
import { newReply, readReply, recordReply } from '../sessions/replies';
import { findSession, indexedStatus, listedSessions } from '../status/status';
import { syncWhileWaiting } from '../sync/while-waiting';
import { assertReachable, checkedText, type ReplyOptions, replyRowsOf, replyToSession, send } from './reply';

// What the person tells sessions besides one reply: to stop, to start again, to take an entry, or many at once.

function rowOfReply(context: Context, id: string): ReplyRow | undefined {
  return replyRowsOf(context, [readReply(context, id) ?? []].flat())[0];
}

function sendOrder(context: Context, session: SessionRow, fields: Pick<Reply, 'order' | 'text' | 'turn'>): Reply {
  const { host, id: sessionId } = session;
  const order = newReply(context, { host, sessionId, from: context.store.host, ...fields });
  send(context, order, session);
  return order;
}

export interface StopOptions {
  /** The agent is told it in its next turn. */
  note?: string | undefined;
  /** The session's `turn` as it was shown. A later one is not stopped. */
  turn?: string | undefined;
}

/** The stop is `queued` until its turn has ended: it is then `delivered`, or `cleared` where that ended by itself. */
export function stopSession(context: Context, named: string, { note = '', turn }: StopOptions = {}): ReplyRow {
  assertPerson(context.caller, 'stop a session');
  const text = note.trim() && checkedText(note);
  const { row } = findSession(context, named);
  assertReachable(context, row, whyNoStop(row));
  if (turn !== undefined && turn !== row.turn)
    throw new Refused('The turn that was shown has ended, and another runs.', 'Look at it again.');
  const { id } = sendOrder(context, row, { order: 'stop', text, turn: row.turn });
  announce(context, 'session.stopped', { id, sessionId: row.id, to: row.host });
  return rowOfReply(context, id) as ReplyRow;
}

/** On this host it is `delivered` at once, or refused. For another it is `queued`. */
export function resumeSession(context: Context, named: string): ReplyRow {
  assertPerson(context.caller, 'resume a session');
  const { row, record, fleet } = findSession(context, named);
  const isUnderWay = fleet.replies?.some(
    (each) => isReplyTo(each, row) && each.order === 'resume' && !each.failure && !each.expiredAt,
  );
  const whyNot = record.isReplaced && record.state !== 'ended' ? 'Another session has replaced it.' : whyNoResume(row);
  assertReachable(context, row, whyNot ?? (isUnderWay ? 'It is being started again already.' : undefined));
  const order = sendOrder(context, row, { order: 'resume', text: '' });
  if (row.host === context.store.host) resumeNow(context, order);
  const failure = readReply(context, order.id)?.failure;
  if (failure) {
    recordReply(context, order, { clearedAt: order.at });
    throw new Refused(`The session was not started again: ${failure}.`, `Start it yourself, in ${row.cwd}.`);
  }
  announce(context, 'session.resumed', { id: order.id, sessionId: row.id, to: row.host });
  return rowOfReply(context, order.id) as ReplyRow;
}

/** What the session could be given next, from each queue. */
export function workFor(context: Context, named: string): { session: SessionRow; entries: NextEntry[] } {
  const { row: session } = findSession(context, named);
  return { session, entries: nextEntries(indexedStatus(context, { countsDefaults: true }), session) };
}

/** `entry` is the `digest` of the entry as it was shown, since an agent may have written or reworded it. */
export function handOut(context: Context, named: string, entry: string): ReplyRow {
  assertPerson(context.caller, 'hand out work');
  const { session, entries } = workFor(context, named);
  assertReachable(context, session, whyNoWork(session));
  const next = entries.find(({ digest }) => digest === entry);
  if (!next) throw new Refused('That entry is no longer the next of its queue, or was reworded.', 'Look at it again.');
  const { board, key, id, text } = next;
  return replyToSession(context, sessionOn(session), text, {
    question: session.question ?? '',
    entry: { board, key, id },
  });
}

/** Does a thing to each session. One that refuses stops no other. */
export function tellEach<T>(
  context: Context,
  all: readonly T[],
  nameOf: (each: T) => string,
  tell: (each: T) => ReplyRow,
): { told: Told[] } {
  const sessions = all.map((each) => findSession(context, nameOf(each)).row);
  const told = sessions.map((session, at): Told => {
    const about = { id: session.id, host: session.host, name: sessionName(session), task: session.task };
    try {
      return { ...about, reply: tell(all[at] as T), refusal: null };
    } catch (error) {
      if (!(error instanceof NeedsError)) throw error;
      return { ...about, reply: null, refusal: error.message };
    }
  });
  return { told };
}

export interface Addressee extends Pick<ReplyOptions, 'question'> {
  id: string;
  host?: string | undefined;
}

export interface ManyOptions extends Pick<ReplyOptions, 'now'> {
  /** Without it, every live session, or those of `project`. */
  sessions?: Addressee[] | undefined;
  project?: string | undefined;
}

/** A session that has asked something which the person was not shown is not sent the reply: that is kept back. */
export function replyToMany(
  context: Context,
  typed: string,
  { sessions, project, now }: ManyOptions = {},
): { told: Told[] } {
  assertPerson(context.caller, 'reply to a session');
  const text = checkedText(typed);
  const isWanted = (row: SessionRow): boolean => !isGone(row) && (project === undefined || isInProject(row, project));
  const asShown = (row: SessionRow): Addressee => ({
    ...row,
    question: row.question ? (lastShownQuestion(context, row) ?? '') : '',
  });
  const all = sessions ?? listedSessions(context).filter(isWanted).map(asShown);
  if (all.length === 0)
    throw new NeedsError(
      'not-found',
      `No live session is ${project ? `in ${project}` : 'listed'}.`,
      '`needs status` lists them.',
    );
  // Every gate is passed before the first write.
  return tellEach(context, all, sessionOn, (each) =>
    replyToSession(context, sessionOn(each), text, { question: each.question, now, isToMany: true }),
  );
}

/** Waits until none of these is still on its way, and gives them as they are then. */
export async function awaitOrders(context: Context, told: Told[], timeoutMs: number): Promise<Told[]> {
  const current = (): Told[] =>
    told.map((each) => ({ ...each, reply: each.reply && (rowOfReply(context, each.reply.id) ?? each.reply) }));
  const settled = (): Told[] | undefined => {
    const now = current();
    return now.some(({ reply }) => reply?.status === 'queued') ? undefined : now;
  };
  const stopSyncing = syncWhileWaiting(context);
  return (await waitFor(context.store, [REPLIES.folder], settled, { timeoutMs }).finally(stopSyncing)) ?? current();
}
