import type * as z from 'zod/mini';
import { lineSchema } from '../../../schemas/board';
import { type Host, hostSchema, overrideSchema } from '../../../schemas/fleet';
import { sessionSchema } from '../../../schemas/session';
import { subStateSetSchema } from '../../../schemas/substates';
import type { BoardRow } from '../board/line';
import { isPutOff } from '../deferral';
import { withTrueGroups } from '../dialogs/same';
import { NeedsError } from '../errors';
import { isUndelivered, type NeedRow, ranked } from '../needs/view';
import { by } from '../order';
import { type InProject, isInProject, projectOf } from '../projects';
import type { Unpaired, Unverified } from '../proof';
import { whyNotUnderstood } from '../shape/validate';
import { type Column, columnsOf, inColumns, type ListedNeed } from '../substates/columns';
import { formatDuration } from '../text/duration';
import { shellWord } from '../text/shell-words';
import { rowOf } from '../text/visible';
import { DAY, millis } from '../time';
import { UNREAD_MEND } from '../turn-check/verdict';
import { askName } from '../words/needs';
import { replyName, sessionName, troubleOf, waysOn } from '../words/sessions';
import { type BlindSpot, blindSpot } from './causes';
import { isStopped } from './mark';
import { isInTurn, isReplyTo, type ReplyRow, replyRowOf, startsTurn } from './replies';
import {
  type Fleet,
  isOwnAsk,
  isSilent,
  isStuck,
  isUnchecked,
  type SessionRow,
  sessionRows,
  shortSessionId,
} from './rows';
import { ENDED_SHOWN_FOR, reportedAt } from './transitions';
import { type Quota, quotaOf } from './usage';

function ofSession(session: SessionRow, here: string, now: number): BlindSpot[] {
  const { id, host, mark, turnCheck, hidesDialog } = session;
  const about = `T${sessionName(session).slice(1)}`;
  const named = shellWord(host === here ? id : `${host}:${id}`);
  const spot = (cause: BlindSpot['cause'], what: string): BlindSpot[] => [
    { ...blindSpot(cause, `${about} ${what}`, named), host, sessionId: id },
  ];
  if (hidesDialog) return spot('dialog-dismissed', 'is dismissed, but its dialog is still open.');
  if (isStuck(session)) {
    const task = session.task && ` Its task: ${rowOf(session.task)}`;
    const found = spot(session.stalled ? 'session-stalled' : 'session-errored', `${troubleOf(session, now)}.${task}`);
    return found.map((each) => ({ ...each, mend: waysOn(session, named) }));
  }
  if (turnCheck === 'unread' && !session.message)
    return spot('turn-unread', 'ended its turn, and its last message was not found.');
  if (turnCheck === 'unread') {
    const message = `${about} ended its turn in a language that the turn check cannot read. ${UNREAD_MEND}`;
    return [{ cause: 'turn-unread', message, mend: `needs dismiss ${named}`, host, sessionId: id }];
  }
  if (turnCheck === 'pending')
    return spot('verdict-pending', "may have asked something, and the provider's verdict has not come yet.");
  if (mark === 'unknown') return spot('session-unknown', 'has said nothing that shows what it is doing.');
  return isUnchecked(session) ? spot('session-unknown', 'could not be checked: its process cannot be seen.') : [];
}

function blindSpotOfReply({ id, host, sessionId, status, why, heldBack, order }: ReplyRow): BlindSpot[] {
  const about = `Your ${replyName({ order }, `session ${shortSessionId(sessionId)} on ${host}`)}`;
  if (!why) return [];
  if (status === 'delivered') return [blindSpot('clear-too-late', `${about} was delivered: ${why}.`, id)];
  if (!heldBack) return [blindSpot('reply-undelivered', `${about} is undelivered: ${why}.`, id)];
  const message = `${about} is held back: ${why}. Send it anyway, or drop it with \`needs reply --clear ${id}\`.`;
  return [blindSpot('reply-held-back', message, id)];
}

/** Whether a host's record has arrived ahead of a session's record that it mentions. */
function hasOvertaken({ host, sessions: told }: Host, { sessions }: Fleet, now: number): boolean {
  const known = new Map(sessions.filter((session) => session.host === host).map((session) => [session.id, session]));
  return told.some(({ id, of, health }) => {
    const session = known.get(id);
    // The record of a session that ended a week ago is removed, and no longer synced.
    if (!session) return health === 'alive' || millis(of) > now - 6 * DAY;
    return Math.max(millis(reportedAt(session)), millis(session.stamp?.at)) < millis(of);
  });
}

function* ofHost(record: Host, fleet: Fleet, now: number): Generator<BlindSpot> {
  const { host, publishedAt, blind } = record;
  if (!isSilent(record, now)) {
    const message = `${host} tells of a session's record that has not arrived here.`;
    if (hasOvertaken(record, fleet, now)) yield blindSpot('record-in-transit', message);
    if (blind) yield blindSpot('host-blind', `On ${host}: ${blind} Mend it there.`);
  } else if (!isStopped(fleet.overrides, { host })) {
    const age = now - millis(publishedAt);
    const since = age > 0 ? `has been silent for ${formatDuration(age).split(' ')[0]}` : 'has a clock that runs ahead';
    const message = `${host} ${since}. If it is off on purpose, mark it as stopped.`;
    yield { ...blindSpot('host-silent', message, shellWord(host), 'stopped'), host };
  }
}

/** Two machines write one record, so either may fall silent unnoticed. */
function ofTwins({ host, hasTwin }: Host, { overrides }: Fleet): BlindSpot[] {
  if (!hasTwin || isStopped(overrides, { host })) return [];
  const message = `Two machines go by the name ${host}, so one's heartbeat covers for the other. Set \`host:\` in the config of one. If one is gone for good, mark the name as stopped, and the other carries on.`;
  return [{ ...blindSpot('host-twin', message, shellWord(host), 'stopped'), host }];
}

/** A record with a word of a later release may be an ask that this release cannot recognise. */
function ofUnknownValues({ sessions, hosts, overrides, states, board }: Fleet): BlindSpot[] {
  const spot = (what: string, shape: z.core.$ZodType, record: object): BlindSpot[] => {
    const reason = whyNotUnderstood(shape, record);
    if (!reason) return [];
    return [blindSpot('unknown-value', `${what}: ${reason}. Upgrade needs here.`)];
  };
  return [
    ...sessions.flatMap((session) => spot(`Session ${session.id} on ${session.host}`, sessionSchema, session)),
    ...hosts.flatMap((host) => spot(`Host ${host.host}`, hostSchema, host)),
    ...overrides.flatMap((override) => spot(`A mark on ${override.host}`, overrideSchema, override)),
    ...spot('The set of sub-states', subStateSetSchema, { states }),
    ...board.flatMap((item) => spot(`The board's line ${item.key}`, lineSchema, item)),
  ];
}

/** An open need counts as an ask anyway. On a closed one, an unverified ruling may be the person's change of mind. */
function ofUnverified(row: NeedRow): BlindSpot[] {
  const { id, status, unverified = [] } = row;
  const last = status === 'open' ? undefined : unverified.at(-1);
  if (!last) return [];
  const message = `${askName(row)} is ${status}, but has an unverified ${last.what}: ${last.why}. Ruling again settles it.`;
  return [{ cause: 'ruling-unverified', message, mend: last.mend, need: id }];
}

const STORE_MISSING = 'The store is missing. The first ask or hook creates it.';

/** The one list of reasons not to say "all clear", other than an ask. */
function blindSpotsOf(fleet: Fleet, sessions: readonly SessionRow[], now: number): BlindSpot[] {
  const others = fleet.hosts.filter(({ host }) => host !== fleet.here);
  // A silent host is one cause, however many sessions it leaves unknown.
  const silent = others.filter((record) => isSilent(record, now) && !isStopped(fleet.overrides, { host: record.host }));
  const isExplained = ({ host, mark }: SessionRow): boolean =>
    mark !== 'errored' && silent.some((record) => record.host === host);
  return [
    ...(fleet.storeMissing ? [blindSpot('store-missing', STORE_MISSING)] : []),
    ...(fleet.blindSpots ?? []),
    ...fleet.unreadable.map(({ file, problem, cause = 'unreadable', message, mend, lost }) => ({
      ...blindSpot(cause, message ?? `${file} ${problem}`),
      ...(mend && { mend }),
      ...(lost && { lost }),
      ...(cause === 'unreadable' && { file }),
    })),
    ...fleet.rows.flatMap(ofUnverified),
    ...ofUnknownValues(fleet),
    ...others.flatMap((host) => [...ofHost(host, fleet, now)]),
    ...fleet.hosts.flatMap((host) => ofTwins(host, fleet)),
    ...sessions.filter((session) => !isExplained(session)).flatMap((session) => ofSession(session, fleet.here, now)),
  ];
}

export type Snoozed<Session> = { until: string } & (({ type: 'need' } & ListedNeed) | ({ type: 'session' } & Session));

/** A session with finished work that the person has yet to read. `since` is when its last such turn ended. */
export type Unread = NonNullable<SessionRow['unread']> &
  Pick<SessionRow, 'id' | 'host' | 'agent' | 'project' | 'branch' | 'task' | 'changes'>;

export interface HostRow {
  host: string;
  /** When its `tick` last published; null for never. */
  publishedAt: string | null;
  silent: boolean;
  stopped: boolean;
}

export interface Status {
  needsYou: number;
  allClear: boolean;
  blindSpots: BlindSpot[];
  columns: (Column & { count: number })[];
  needs: ListedNeed[];
  sessions: SessionRow[];
  /** Oldest first. It does not count for `needsYou` or `allClear`, but no face says "all clear" in words beside it. */
  unread: Unread[];
  /** What the person has put off. A need is then not in `needs`; a session is still in `sessions`. */
  snoozed: Snoozed<SessionRow>[];
  undelivered: NeedRow[];
  /** The defaults that the person has not yet looked at in the history, newest first. */
  defaulted: NeedRow[];
  /** Only where the caller asked for it: how many defaults those two lists leave out. */
  unlisted?: Fleet['unlisted'];
  /** How many dialogs the person's rules have answered in the last day, on all hosts. */
  answeredByRule: number;
  /** The replies that are queued or undelivered. */
  replies: ReplyRow[];
  /** What is stored as the person's, and does not count here for want of proof. */
  unverified: Unverified[];
  /** The hosts that have something to settle, and do not trust this one. */
  unpaired: Unpaired[];
  quota: Quota[];
  hosts: HostRow[];
  board: BoardRow[];
  unreadable: { file: string; problem: string }[];
  /** Present where the asks and sessions are those of one project. `allClear` is still about the whole fleet. */
  filter?: { project: string; elsewhere: { needsYou: number; projects: string[] } };
  /** Present where the store does not exist yet. */
  storeMissing?: true;
}

function hostRows({ here, hosts, overrides }: Fleet, sessions: readonly SessionRow[], now: number): HostRow[] {
  const names = new Set([...hosts, ...sessions].map(({ host }) => host));
  return [...names].sort().map((host) => {
    const record = hosts.find((each) => each.host === host);
    const silent = host !== here && isSilent(record, now);
    return { host, publishedAt: record?.publishedAt ?? null, silent, stopped: isStopped(overrides, { host }) };
  });
}

/** A closing question that a reply is on its way to no longer needs the person. A dialog still does. */
function withQueuedReply(session: SessionRow, replies: readonly ReplyRow[]): SessionRow {
  const isAnswered = replies.some(
    (reply) => reply.status === 'queued' && startsTurn(reply) && isReplyTo(reply, session),
  );
  if (!isAnswered || session.mark !== 'needs-you' || isInTurn(session)) return session;
  return { ...session, mark: 'working', wait: null, foldedInto: null, snoozedUntil: undefined };
}

/** The first to return comes first. A session that waits on a need of its own is listed as that need. */
function putOffAmong(needs: readonly ListedNeed[], sessions: readonly SessionRow[]): Status['snoozed'] {
  const all = [
    ...needs.filter(isPutOff).map((need) => ({ ...need, type: 'need' as const })),
    ...sessions.filter((row) => isPutOff(row) && !row.foldedInto).map((row) => ({ ...row, type: 'session' as const })),
  ];
  return all.map((row) => ({ ...row, until: row.snoozedUntil ?? '' })).sort(by(({ until }) => millis(until)));
}

function unreadAmong(sessions: readonly SessionRow[]): Unread[] {
  return sessions
    .flatMap(({ id, host, agent, project, branch, task, changes, unread }) =>
      unread ? { id, host, agent, project, branch, task, ...unread, ...(changes && { changes }) } : [],
    )
    .sort(by(({ since }) => millis(since)));
}

/** Whether a face may say "all clear" in words. */
export function isCalm({ allClear, unread }: Status): boolean {
  return allClear && unread.length === 0;
}

/** "Does anything need me?" Every face shows this, and none derives any part of it again. */
export function rollUp(fleet: Fleet, now: number): Status {
  const { states, board, unreadable, storeMissing } = fleet;
  const rankedWhere = (test: (row: NeedRow) => boolean): NeedRow[] => ranked(fleet.rows.filter(test), now);
  const unruled = rankedWhere(({ status }) => status === 'open');
  const open = inColumns(unruled, states);
  const needs = open.filter((need) => !isPutOff(need));
  const reported = sessionRows(fleet, open, now);
  const replies = (fleet.replies ?? [])
    .map((reply) => replyRowOf(reply, reported, fleet, now))
    .filter(({ status }) => status !== 'cleared');
  const listed = reported
    .map((session) => withQueuedReply(session, replies))
    .filter(({ mark, since, finishedAt }) => mark !== 'ended' || finishedAt || millis(since) > now - ENDED_SHOWN_FOR);
  const sessions = withTrueGroups(listed);
  const asks = [...needs, ...sessions.filter(isOwnAsk)];
  const snoozed = putOffAmong(open, sessions);
  const countIn = (id: string): number =>
    states.length === 0 ? asks.length : asks.filter(({ subState }) => subState === id).length;
  const blindSpots = [...blindSpotsOf(fleet, sessions, now), ...replies.flatMap(blindSpotOfReply)];
  return {
    needsYou: asks.length,
    allClear: asks.length === 0 && snoozed.length === 0 && blindSpots.length === 0,
    blindSpots,
    columns: columnsOf(states).map((column) => ({ ...column, count: countIn(column.id) })),
    needs,
    sessions,
    unread: unreadAmong(sessions),
    snoozed,
    undelivered: rankedWhere((row) => isUndelivered(row, now)),
    defaulted: fleet.defaulted ?? [],
    ...(fleet.unlisted && { unlisted: fleet.unlisted }),
    answeredByRule: fleet.answeredByRule ?? 0,
    replies,
    unverified: [
      ...fleet.rows.flatMap(({ id, unverified = [] }) =>
        unverified.map(({ at: _at, ...each }) => ({ ...each, on: id })),
      ),
      ...(fleet.unverified ?? []),
    ],
    unpaired: fleet.unpaired ?? [],
    quota: quotaOf([...(fleet.olderQuota ?? []), ...fleet.sessions], now),
    hosts: hostRows(fleet, sessions, now),
    board,
    unreadable: unreadable.map(({ file, problem }) => ({ file, problem })),
    ...(storeMissing && { storeMissing }),
  };
}

/** One project's asks and sessions. `allClear` and the blind spots stay the fleet's, as they may hide anyone's ask. */
export function rollUpProject(fleet: Fleet, project: string, now: number): Status {
  const name = project.trim();
  if (name === '') throw new NeedsError('usage', 'The project is empty.', 'Give its name, as `needs status` shows it.');
  const isOurs = (record: InProject): boolean => isInProject(record, name);
  const whole = rollUp(fleet, now);
  const sessions = fleet.sessions.filter(isOurs);
  const defaulted = whole.defaulted.filter(isOurs);
  const part = rollUp({ ...fleet, rows: fleet.rows.filter(isOurs), defaulted, sessions }, now);
  const { allClear, blindSpots, hosts, quota } = whole;
  const replies = whole.replies.filter((reply) => sessions.some((session) => isReplyTo(reply, session)));
  const others = [...whole.needs, ...whole.sessions].filter((record) => !isOurs(record)).map(projectOf);
  const elsewhere = { needsYou: Math.max(0, whole.needsYou - part.needsYou), projects: [...new Set(others)].sort() };
  return { ...part, allClear, blindSpots, hosts, quota, replies, filter: { project: name, elsewhere } };
}

export function totalOf(status: Status, list: 'defaulted' | 'undelivered'): number {
  return status[list].length + (status.unlisted?.[list] ?? 0);
}
