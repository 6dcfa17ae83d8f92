export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;
export const WEEK = 7 * DAY;

export function iso(ms: number): string {
  return new Date(ms).toISOString();
}

/** An empty or absent time is the oldest. */
export function millis(time: string | undefined): number {
  return time ? Date.parse(time) : 0;
}

/** Now, or just after the latest of `seen`: what follows a thing sorts after it, even on a slow clock. */
export function timeAfter(now: number, seen: readonly (string | undefined)[]): string {
  return iso(seen.reduce((latest, time) => Math.max(latest, millis(time) + 1), now));
}
