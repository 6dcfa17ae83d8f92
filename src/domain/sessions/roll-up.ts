import type { Item } from '../board/line';
import { isUndelivered, type NeedRow, ranked } from '../needs/view';
import type { Unpaired, Unverified } from '../proof';
import { type Column, columnsOf, inColumns, type ListedNeed } from '../substates/columns';
import { millis } from '../time';
import { blindSpotOfReply, blindSpotsOf } from './blind-spots';
import type { BlindSpot, Fleet } from './fleet';
import { isStopped } from './mark';
import { type ReplyRow, replyRowOf, withQueuedReply } from './replies';
import { isOwnAsk, isSilent, type SessionRow, sessionRows } from './rows';
import { ENDED_SHOWN_FOR } from './settled';
import { type Snoozed, snoozedAmong } from './snooze';
import { type Quota, quotaOf } from './usage';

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

/** "Does anything need me?" Every face shows this, and none derives any part of it again. */
export function rollUp(fleet: Fleet, now: number): Status {
  const { states, board, unreadable, storeMissing } = fleet;
  const open = inColumns(
    ranked(
      fleet.rows.filter(({ status }) => status === 'open'),
      now,
    ),
    states,
  );
  const needs = open.filter(({ snoozedUntil }) => !snoozedUntil);
  const reported = sessionRows(fleet, open, now);
  const replies = (fleet.replies ?? [])
    .map((reply) => replyRowOf(reply, reported, fleet, now))
    .filter(({ status }) => status !== 'cleared');
  const sessions = reported
    .map((session) => withQueuedReply(session, replies))
    .filter(({ mark, since }) => mark !== 'ended' || millis(since) > now - ENDED_SHOWN_FOR);
  const asks = [...needs, ...sessions.filter(isOwnAsk)];
  const snoozed = snoozedAmong(
    open,
    sessions.filter(({ foldedInto }) => foldedInto === null),
  );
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
    undelivered: ranked(
      fleet.rows.filter((row) => isUndelivered(row, now)),
      now,
    ),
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

export function countOf(status: Status, list: 'defaulted' | 'undelivered'): number {
  return status[list].length + (status.unlisted?.[list] ?? 0);
}
