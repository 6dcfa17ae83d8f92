import type { Item } from '../board/line';
import { isPutOff } from '../deferral';
import { NeedsError } from '../errors';
import { isUndelivered, type NeedRow, ranked } from '../needs/view';
import { by } from '../order';
import { type InProject, isInProject, projectOf } from '../projects';
import type { Unpaired, Unverified } from '../proof';
import { type Column, columnsOf, inColumns, type ListedNeed } from '../substates/columns';
import { millis } from '../time';
import { blindSpotOfReply, blindSpotsOf } from './blind-spots';
import { isStopped } from './mark';
import { isInTurn, type ReplyRow, replyRowOf } from './replies';
import { type BlindSpot, type Fleet, isOwnAsk, isSilent, type SessionRow, sessionRows } from './rows';
import { ENDED_SHOWN_FOR } from './transitions';
import { type Quota, quotaOf } from './usage';

export type Snoozed<Session> = { until: string } & (({ type: 'need' } & ListedNeed) | ({ type: 'session' } & Session));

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
  /** What the person has put off. A need is then not in `needs`; a session is still in `sessions`. */
  snoozed: Snoozed<SessionRow>[];
  undelivered: NeedRow[];
  /** The defaults that the person has not yet looked at in the history, newest first. */
  defaulted: NeedRow[];
  /** Only where the caller asked for it: how many defaults those two lists leave out. */
  unlisted?: Fleet['unlisted'];
  /** The replies that are queued or undelivered. */
  replies: ReplyRow[];
  /** What is stored as the person's, and does not count here for want of proof. */
  unverified: Unverified[];
  /** The hosts that have something to settle, and do not trust this one. */
  unpaired: Unpaired[];
  quota: Quota[];
  hosts: HostRow[];
  board: (Item & { board: string })[];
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
    ({ host, sessionId, status, dialogId }) =>
      status === 'queued' && !dialogId && host === session.host && sessionId === session.id,
  );
  if (!isAnswered || session.mark !== 'needs-you' || isInTurn(session)) return session;
  return { ...session, mark: 'working', wait: null, foldedInto: null, snoozedUntil: undefined };
}

/** The first to return comes first. A session that waits on a need of its own is listed as that need. */
function snoozedAmong(needs: readonly ListedNeed[], sessions: readonly SessionRow[]): Status['snoozed'] {
  const all = [
    ...needs.filter(isPutOff).map((need) => ({ ...need, type: 'need' as const })),
    ...sessions.filter((row) => isPutOff(row) && !row.foldedInto).map((row) => ({ ...row, type: 'session' as const })),
  ];
  return all.map((row) => ({ ...row, until: row.snoozedUntil ?? '' })).sort(by(({ until }) => millis(until)));
}

/** "Does anything need me?" Every face shows this, and none derives any part of it again. */
export function rollUp(fleet: Fleet, now: number): Status {
  const { states, board, unreadable, storeMissing } = fleet;
  const rankedWhere = (test: (row: NeedRow) => boolean): NeedRow[] => ranked(fleet.rows.filter(test), now);
  const open = inColumns(
    rankedWhere(({ status }) => status === 'open'),
    states,
  );
  const needs = open.filter((need) => !isPutOff(need));
  const reported = sessionRows(fleet, open, now);
  const replies = (fleet.replies ?? [])
    .map((reply) => replyRowOf(reply, reported, fleet, now))
    .filter(({ status }) => status !== 'cleared');
  const sessions = reported
    .map((session) => withQueuedReply(session, replies))
    .filter(({ mark, since }) => mark !== 'ended' || millis(since) > now - ENDED_SHOWN_FOR);
  const asks = [...needs, ...sessions.filter(isOwnAsk)];
  const snoozed = snoozedAmong(open, sessions);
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
    snoozed,
    undelivered: rankedWhere((row) => isUndelivered(row, now)),
    defaulted: fleet.defaulted ?? [],
    ...(fleet.unlisted && { unlisted: fleet.unlisted }),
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

/**
 * One project's asks and sessions. `allClear` and the blind spots stay the fleet's, as they may hide any project's ask.
 */
export function rollUpProject(fleet: Fleet, project: string, now: number): Status {
  const name = project.trim();
  if (name === '') throw new NeedsError('usage', 'The project is empty.', 'Give its name, as `needs status` shows it.');
  const isOurs = (record: InProject): boolean => isInProject(record, name);
  const whole = rollUp(fleet, now);
  const sessions = fleet.sessions.filter(isOurs);
  const defaulted = whole.defaulted.filter(isOurs);
  const part = rollUp({ ...fleet, rows: fleet.rows.filter(isOurs), defaulted, sessions }, now);
  const { allClear, blindSpots, hosts, quota } = whole;
  const replies = whole.replies.filter((reply) =>
    sessions.some(({ id, host }) => id === reply.sessionId && host === reply.host),
  );
  const others = [...whole.needs, ...whole.sessions].filter((record) => !isOurs(record)).map(projectOf);
  const elsewhere = { needsYou: Math.max(0, whole.needsYou - part.needsYou), projects: [...new Set(others)].sort() };
  return { ...part, allClear, blindSpots, hosts, quota, replies, filter: { project: name, elsewhere } };
}

export function totalOf(status: Status, list: 'defaulted' | 'undelivered'): number {
  return status[list].length + (status.unlisted?.[list] ?? 0);
}
