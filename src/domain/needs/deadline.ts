import { NeedsError, orNothing } from '../errors';
import { parseDuration } from '../text/duration';
import { quoted } from '../text/on-demand';
import { DAY } from '../time';

// Reads the times that a person or an agent types: `--decide-by`, `--until` and `--since`.

/** How far a zone's clocks are ahead of UTC at an instant, in milliseconds. */
type Zone = (instant: number) => number;

const localZone: Zone = (instant) => -new Date(instant).getTimezoneOffset() * 60_000;

/** Reads `Z`, `UTC`, `+09`, `+0900` or `-03:30`. */
function parseOffset(text: string): number | undefined {
  if (/^(?:z|utc|gmt)$/i.test(text)) return 0;
  const match = /^([+-])([01]\d|2[0-3])(?::?([0-5]\d))?$/.exec(text);
  if (!match) return undefined;
  return (match[1] === '-' ? -1 : 1) * (Number(match[2]) * 60 + Number(match[3] ?? 0)) * 60_000;
}

/** The abbreviations that mean only one zone. Others are ambiguous: the system takes BST for Bangladesh. */
const PLAIN_ABBREVIATION = /^(?:JST|PST|MST|EST|HST|WET|CET|EET)$/i;

function namedZone(name: string): Zone | undefined {
  const fixed = parseOffset(name);
  if (fixed !== undefined) return () => fixed;
  if (!/^[A-Za-z][\w/+-]{0,63}$/.test(name)) return undefined;
  if (/^[a-z]{3}$/i.test(name) && !PLAIN_ABBREVIATION.test(name)) return undefined;
  const { formatInTimeZone } = require('date-fns-tz/formatInTimeZone') as typeof import('date-fns-tz/formatInTimeZone');
  // Ask for the offset only: the library's wall-clock fields are wrong in the host zone's daylight-saving gaps.
  const zone: Zone = (instant) => parseOffset(formatInTimeZone(instant, name, 'xxx')) ?? Number.NaN;
  // The library throws on a name that it does not know.
  return orNothing(() => zone(0)) === undefined ? undefined : zone;
}

/**
 * The instant at which the zone's clocks show `wall`, a clock reading written as if it were UTC.
 * A reading that daylight saving skips moves forward by the gap; one that comes twice means the first.
 */
function instantOf(wall: number, zone: Zone): number {
  const before = zone(wall - DAY);
  const after = zone(wall + DAY);
  const changed = zone(wall - before) !== before && zone(wall - after) === after;
  return wall - (changed ? after : before);
}

type Deadline = { at: number } | { problem: string; mend: string };

const FORMS =
  "Give a span (90m, 2h, 1d), an ISO time, or a wall-clock time such as '2027-01-05 09:00' or 'tomorrow 09:00'.";
const LONGEST = 100;
const FURTHEST_YEARS = 100;
const DAY_THEN_TIME = /^(today|tomorrow|\d{4}[-/]\d\d?[-/]\d\d?)?(?:(?:^|t| at |,? )(\d.*))?$/;
const TIME = /^(\d\d?)(?::(\d\d)(?::(\d\d)(?:[.,](\d+))?)?)? ?([ap]m)? ?(z|utc|gmt|[+-][\d:]+)?$/;

function refused(text: string, fault: string, mend: string): Deadline {
  return { problem: `${quoted(text)} ${fault}`, mend };
}

function unreadable(text: string): Deadline {
  if (!/^\d\d?[/.-]\d\d?(?:[/.-]\d{2,4})?(?: |$)/.test(text)) return refused(text, 'is not a deadline', FORMS);
  const mend = 'Write the date as YYYY-MM-DD, such as 2027-01-05.';
  return refused(text, 'is ambiguous: the day or the month could come first', mend);
}

/** The day's midnight as a wall-clock reading. */
function midnightOf(day: string, now: number, zone: Zone): number | undefined {
  if (day === 'today' || day === 'tomorrow')
    return (Math.floor((now + zone(now)) / DAY) + Number(day === 'tomorrow')) * DAY;
  const [year = 0, month = 0, date = 0] = day.split(/[-/]/).map(Number);
  const midnight = new Date(Date.UTC(year, month - 1, date));
  const exists = year >= 1970 && midnight.getUTCMonth() === month - 1 && midnight.getUTCDate() === date;
  return exists ? midnight.getTime() : undefined;
}

function sinceMidnight(clock: RegExpExecArray): number | undefined {
  const [, hours, minutes = '0', seconds = '0', fraction = '0', half] = clock;
  if (half && (Number(hours) < 1 || Number(hours) > 12)) return undefined;
  const hour = half ? (Number(hours) % 12) + (half === 'pm' ? 12 : 0) : Number(hours);
  const time =
    ((hour * 60 + Number(minutes)) * 60 + Number(seconds)) * 1000 + Number(fraction.padEnd(3, '0').slice(0, 3));
  return time <= DAY && Number(minutes) < 60 && Number(seconds) < 60 ? time : undefined;
}

function wallClock(text: string, now: number, given: Zone): Deadline {
  const impossible = (part: string): Deadline =>
    refused(text, `names ${part} that does not exist`, 'Write a real date and time as YYYY-MM-DD HH:mm.');
  const [, day, clock] = DAY_THEN_TIME.exec(text.toLowerCase()) ?? [];
  const time = clock === undefined ? undefined : TIME.exec(clock);
  if (time ? !time[2] && !time[5] : clock || !day) return unreadable(text);
  const offset = time?.[6] ? parseOffset(time[6]) : undefined;
  if (time?.[6] && offset === undefined) return impossible('an offset');
  const zone = offset === undefined ? given : (): number => offset;
  const midnight = midnightOf(day ?? 'today', now, zone);
  if (midnight === undefined) return impossible('a date');
  if (!time) return { at: instantOf(midnight + DAY, zone) - 1000 };
  const elapsed = sinceMidnight(time);
  if (elapsed === undefined) return impossible('a time');
  const at = instantOf(midnight + elapsed, zone);
  // A time without a day is the next time that the clock shows it.
  return { at: day === undefined && at <= now ? instantOf(midnight + DAY + elapsed, zone) : at };
}

/** Resolves `--decide-by`. Whether the time is far enough away is for the level rule to say. */
export function parseDeadline(text: string, now: number, zone?: string): Deadline {
  const clocks = zone ? namedZone(zone) : localZone;
  if (!clocks) {
    const mend = 'Give an IANA name such as Asia/Tokyo, or an offset such as +09:00.';
    return refused(zone ?? '', 'is not a known time zone, or could mean several', mend);
  }
  const typed = text.trim().replace(/\s+/g, ' ');
  if (typed.length > LONGEST) return unreadable(typed);
  const span = parseDuration(typed.replace(/^(?:in |\+)/i, ''));
  const deadline = span === undefined ? wallClock(typed, now, clocks) : { at: now + span };
  if (!('at' in deadline) || deadline.at - now <= FURTHEST_YEARS * 365 * DAY) return deadline;
  const mend = 'Give a nearer deadline, or make the need blocking.';
  return refused(typed, `is more than ${FURTHEST_YEARS} years away`, mend);
}

const A_DAY = /^(?:today|\d{4}[-/]\d\d?[-/]\d\d?)$/i;

/** The time that `--since` names: a span back from now, the start of a day, or a time that has passed. */
export function parseSince(text: string, now: number): number {
  const typed = text.trim();
  const span = parseDuration(typed.replace(/ ago$/i, ''));
  if (span !== undefined) return now - span;
  const time = parseDeadline(A_DAY.test(typed) ? `${typed} 00:00` : typed, now);
  if ('at' in time && time.at <= now) return time.at;
  const hint = "Give a span (90m, 7d), a day (today, 2027-01-05) or a time ('2027-01-05 09:00').";
  throw new NeedsError('usage', `since ${quoted(text)} is not a span or a time in the past.`, hint);
}
