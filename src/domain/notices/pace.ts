import { DAY, HOUR, MINUTE, SECOND } from '../time';

/** How much of a server's daily allowance this machine has used, as a bucket that drains at a steady rate. */
export interface Pace {
  /** The messages in the bucket at the time `at`. */
  used: number;
  at: number;
  /** When the last few notices went. */
  recent: number[];
  /** The server's 429s in a row, and when it may be asked again. */
  refusals: number;
  pausedUntil: number;
}

export const UNUSED: Pace = { used: 0, at: 0, recent: [], refusals: 0, pausedUntil: 0 };

/** A full bucket and a day's draining come to 96% of the limit, which leaves room for tests. */
const BUCKET = 0.24;
const DRAINED_IN_A_DAY = 0.72;
const BURST = 3;
export const BURST_WINDOW = 10 * SECOND;

function usedAt({ used, at }: Pace, limit: number, now: number): number {
  return Math.max(0, used - (Math.max(0, now - at) / DAY) * DRAINED_IN_A_DAY * limit);
}

/** A clear counts against the limit, and does nothing on an iPhone. So clears get only what news can well spare. */
export function hasRoomForClear(pace: Pace, limit: number, now: number): boolean {
  return usedAt(pace, limit, now) + 1 <= Math.max(2, (BUCKET * limit) / 6);
}

/** Half the bucket is used: all that is due goes as one message, and finished work waits. */
export function isScarce(pace: Pace, limit: number, now: number): boolean {
  return usedAt(pace, limit, now) >= (BUCKET * limit) / 2;
}

/** When the next notice may go; `now` if at once. */
export function nextNoticeAt(pace: Pace, limit: number, now: number): number {
  const excess = usedAt(pace, limit, now) + 1 - Math.max(1, BUCKET * limit);
  const burst = pace.recent.filter((at) => at <= now).at(-BURST) ?? 0;
  return Math.max(now, pace.pausedUntil, burst + BURST_WINDOW, now + (excess / (DRAINED_IN_A_DAY * limit)) * DAY);
}

export function afterMessage(pace: Pace, type: 'notice' | 'clear', limit: number, now: number): Pace {
  const recent = type === 'notice' ? [...pace.recent, now].slice(-BURST) : pace.recent;
  return { ...UNUSED, used: usedAt(pace, limit, now) + 1, at: now, recent };
}

export function afterRefusal(pace: Pace, retryAfter: number | undefined, now: number): Pace {
  const pause = retryAfter ?? Math.min(MINUTE * 2 ** pace.refusals, HOUR / 2);
  return { ...pace, refusals: pace.refusals + 1, pausedUntil: now + Math.min(Math.max(pause, SECOND), DAY) };
}
