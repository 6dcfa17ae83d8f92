import type { BriefRow } from '../domain/needs/view';
import { formatDuration } from '../domain/text/duration';
import { millis } from '../domain/time';
import { visible } from './terminal/text';

export function ageOf(time: string, now: number): string {
  return formatDuration(Math.max(0, now - millis(time))).split(' ')[0] as string;
}

/** Where a need stands, in a word or two. */
export function stateOf(row: BriefRow, now: number): string {
  if (row.status === 'ruled') return `ruled ${visible(row.ruling?.key ?? '')}`.trim();
  if (row.status !== 'open') return row.status;
  if (row.held) return 'held';
  if (row.level === 'blocking' || row.decideBy === '') return row.level;
  return row.overdue ? 'overdue' : `${formatDuration(Math.max(0, millis(row.decideBy) - now))} left`;
}

export function originOf({ pane }: BriefRow): string {
  return visible(pane.loc === 'no-tmux' || pane.loc === 'unknown' ? pane.host : `${pane.host} ${pane.loc}`);
}

/** A path from `cwd`, where it lies below it. */
export function nameFrom(cwd: string, path: string): string {
  return path.startsWith(`${cwd}/`) ? path.slice(cwd.length + 1) : path;
}
