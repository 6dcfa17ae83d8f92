import { QUIET_HOURS } from '../../../schemas/config';
import type { Look } from '../../../schemas/look';
import { MINUTE, millis } from '../time';

// When a notice is kept back. It stays due, and goes afterwards if its ask is still open.

/** A screen counts as having the person in front of it for this long after it has recorded a look. */
export const PRESENT_FOR = 5 * MINUTE;

/** One that claims more than that has a clock that runs ahead, and must not silence the phone for hours. */
export function isAtAnInbox(looks: readonly Look[], now: number): boolean {
  const ends = looks.flatMap(({ screens = [] }) => screens.map(({ until }) => millis(until)));
  return ends.some((end) => end > now && end <= now + 2 * PRESENT_FOR);
}

/** `hours` is the setting, such as `22:00-07:00 Europe/Berlin`. */
export function isQuietTime(hours: string, now: number): boolean {
  const [, from, to, timeZone] = QUIET_HOURS.exec(hours) ?? [];
  if (!from || !to) return false;
  const time = new Date(now).toLocaleTimeString('en-GB', { timeZone, hourCycle: 'h23', timeStyle: 'short' });
  const [start, end] = [from.padStart(5, '0'), to.padStart(5, '0')];
  return start <= end ? time >= start && time < end : time >= start || time < end;
}
