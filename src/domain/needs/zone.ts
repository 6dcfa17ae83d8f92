import { DAY } from '../time';

/** How far a zone's clocks are ahead of UTC at an instant, in milliseconds. */
export type Zone = (instant: number) => number;

export const localZone: Zone = (instant) => -new Date(instant).getTimezoneOffset() * 60_000;

/** Reads `Z`, `UTC`, `+09`, `+0900` or `-03:30`. */
export function parseOffset(text: string): number | undefined {
  if (/^(?:z|utc|gmt)$/i.test(text)) return 0;
  const match = /^([+-])([01]\d|2[0-3])(?::?([0-5]\d))?$/.exec(text);
  if (!match) return undefined;
  return (match[1] === '-' ? -1 : 1) * (Number(match[2]) * 60 + Number(match[3] ?? 0)) * 60_000;
}

/** The abbreviations that mean only one zone. Others are ambiguous: the system takes BST for Bangladesh. */
const PLAIN_ABBREVIATION = /^(?:JST|PST|MST|EST|HST|WET|CET|EET)$/i;

export function namedZone(name: string): Zone | undefined {
  const fixed = parseOffset(name);
  if (fixed !== undefined) return () => fixed;
  if (!/^[A-Za-z][\w/+-]{0,63}$/.test(name)) return undefined;
  if (/^[a-z]{3}$/i.test(name) && !PLAIN_ABBREVIATION.test(name)) return undefined;
  const { formatInTimeZone } = require('date-fns-tz/formatInTimeZone') as typeof import('date-fns-tz/formatInTimeZone');
  // Ask for the offset only: the library's wall-clock fields are wrong in the host zone's daylight-saving gaps.
  const zone: Zone = (instant) => parseOffset(formatInTimeZone(instant, name, 'xxx')) ?? Number.NaN;
  try {
    zone(0);
    return zone;
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

/**
 * The instant at which the zone's clocks show `wall`, a clock reading written as if it were UTC.
 * A reading that daylight saving skips moves forward by the gap; one that comes twice means the first.
 */
export function instantOf(wall: number, zone: Zone): number {
  const before = zone(wall - DAY);
  const after = zone(wall + DAY);
  const changed = zone(wall - before) !== before && zone(wall - after) === after;
  return wall - (changed ? after : before);
}
