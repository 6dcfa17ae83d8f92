import type { Host, Override } from '../../../schemas/fleet';
import type { Session } from '../../../schemas/session';
import type { NeedRow } from '../needs/view';
import { iso, millis } from '../time';
import { workspaceOverrides } from './mark';
import { SILENT_AFTER } from './rows';
import { reportedAt } from './transitions';

// A workspace counts as stopped only until it is heard from again. Its mark says what had been heard of it, by its
// host's own clock, so the clock of whoever set the mark plays no part.

/** The records that can show a sign of life. */
export interface Signs {
  hosts: readonly Host[];
  sessions: readonly Session[];
  rows: readonly NeedRow[];
}

/** The workspace's latest heartbeat, and its latest report or ask. A session's end is no sign of life. */
export function heardOf(mark: Override, { hosts, sessions, rows }: Signs): NonNullable<Override['heard']> {
  const isThere = (place: Pick<Session, 'host' | 'pane'>): boolean =>
    place.host === mark.host && workspaceOverrides([mark], place).length > 0;
  const times = [
    ...sessions.filter((session) => session.state !== 'ended' && isThere(session)).map(reportedAt),
    ...rows.filter(({ pane }) => isThere({ host: pane.host, pane })).map(({ createdAt }) => createdAt),
  ];
  const record = hosts.find(({ host }) => isThere({ host }));
  return {
    // Unlike `publishedAt`, a stamp moves on even where the clock was set back.
    tick: iso(millis(record?.stamp?.at ?? record?.publishedAt)),
    report: iso(times.reduce((latest, time) => Math.max(latest, millis(time)), 0)),
  };
}

export function isStop(mark: Override): boolean {
  return mark.type === 'workspace' && mark.state === 'stopped';
}

/** It says "stopped" of a workspace that has shown life since. */
export function isOutlived(mark: Override, signs: Signs): boolean {
  if (!isStop(mark)) return false;
  const heard = heardOf(mark, signs);
  // Where a mark does not say what had been heard, its own time must do, with room for the clocks to differ.
  const covered = (sign: 'tick' | 'report'): number =>
    mark.heard ? millis(mark.heard[sign]) : millis(mark.stamp?.at) + SILENT_AFTER;
  return millis(heard.tick) > covered('tick') || millis(heard.report) > covered('report');
}

export function standing(overrides: readonly Override[], signs: Signs): Override[] {
  return overrides.filter((mark) => !isOutlived(mark, signs));
}
