import type { NeedRow } from '../../domain/needs/view';
import type { SessionRow } from '../../domain/sessions/rows';
import { formatDuration } from '../../domain/text/duration';
import { MINUTE, millis } from '../../domain/time';

/** Rounded up to the minute, so that a snooze of 2h reads as 2h. */
export function timeLeft(until: string, now: number): string {
  return formatDuration(Math.max(1, Math.ceil((millis(until) - now) / MINUTE)) * MINUTE);
}

function defaultWords(row: NeedRow | SessionRow, now: number): string {
  if (!('defaultAt' in row) || row.status !== 'open' || row.held || row.defaultAt === '') return '';
  if (row.askedBack) return ' It takes no default, as you have asked back.';
  if (millis(row.defaultAt) <= now) return '';
  return ` It takes no default for ${timeLeft(row.defaultAt, now)}.`;
}

export function snoozeWords(row: NeedRow | SessionRow, now: number): string {
  const { snoozedUntil } = row;
  const state = snoozedUntil
    ? `Snoozed: it returns in ${timeLeft(snoozedUntil, now)}, or when it changes.`
    : 'It is not snoozed now.';
  return state + defaultWords(row, now);
}

export function releaseWords(row: NeedRow, now: number): string {
  return `The hold is released.${defaultWords(row, now)}`;
}
