import type { QuotaReading, Session } from '../../../schemas/session';
import { by } from '../order';
import { mappingIn } from '../shape/values';
import { iso, millis } from '../time';
import type { Payload } from './event';

// Unknown is not zero: whatever is absent, null or out of date stays null all the way to the person.

const WINDOWS = ['five_hour', 'seven_day'];
const LAST_SECOND = 253_402_300_799;

export interface Quota {
  host: string;
  window: string;
  usedPercent: number | null;
  resetsAt: string | null;
}

function numberIn(value: unknown): number | null {
  return typeof value === 'number' && Number.isFinite(value) && value >= 0 ? value : null;
}

function readingOf(window: string, given: Payload, earlier: QuotaReading | undefined, now: number): QuotaReading {
  const seconds = numberIn(given.resets_at);
  const resetsAt = seconds === null || seconds > LAST_SECOND ? null : iso(seconds * 1000);
  const usedPercent = numberIn(given.used_percentage);
  const isSame = earlier?.usedPercent === usedPercent && earlier.resetsAt === resetsAt;
  return isSame ? earlier : { window, usedPercent, resetsAt, at: iso(now) };
}

/** The session with what Claude Code's status line input says of it. */
export function withUsage(session: Session, input: Payload, now: number): Session {
  const limits = mappingIn(input.rate_limits);
  const earlier = (window: string): QuotaReading | undefined => session.quota?.find((each) => each.window === window);
  return {
    ...session,
    contextUsedPercent: numberIn(mappingIn(input.context_window).used_percentage),
    cost: numberIn(mappingIn(input.cost).total_cost_usd),
    quota: WINDOWS.map((window) => readingOf(window, mappingIn(limits[window]), earlier(window), now)),
  };
}

/** For each host, the newest reading of each window. A session that has had no reply yet knows none. */
export function quotaOf(sessions: readonly Session[], now: number): Quota[] {
  const readings = sessions.flatMap(({ host, quota = [] }) => quota.map((reading) => ({ ...reading, host })));
  readings.sort(
    by(
      ({ usedPercent }) => Number(usedPercent !== null),
      ({ at }) => millis(at),
    ),
  );
  const newest = new Map(readings.map((reading) => [`${reading.host} ${reading.window}`, reading]));
  return [...newest]
    .sort(by(([key]) => key))
    .map(([, { host, window, usedPercent, resetsAt }]) =>
      resetsAt !== null && millis(resetsAt) <= now
        ? { host, window, usedPercent: null, resetsAt: null }
        : { host, window, usedPercent, resetsAt },
    );
}
