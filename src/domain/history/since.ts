import { NeedsError } from '../errors';
import { parseDeadline } from '../needs/deadline';
import { quoted } from '../text/clipped';
import { parseDuration } from '../text/duration';

const A_DAY = /^(?:today|\d{4}[-/]\d\d?[-/]\d\d?)$/i;

/** The time that `--since` names: a span back from now, the start of a day, or a time that has passed. */
export function parseSince(text: string, now: number): number {
  const typed = text.trim();
  const span = parseDuration(typed.replace(/ ago$/i, ''));
  if (span !== undefined) return now - span;
  const time = parseDeadline(A_DAY.test(typed) ? `${typed} 00:00` : typed, now);
  if ('at' in time && time.at <= now) return time.at;
  throw new NeedsError(
    'usage',
    `since ${quoted(text)} is not a span or a time in the past.`,
    "Give a span (90m, 7d), a day (today, 2027-01-05) or a time ('2027-01-05 09:00').",
  );
}
