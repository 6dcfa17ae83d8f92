import type { QuotaReading, Session } from '../../../schemas/session';
import { by } from '../order';
import { iso, millis } from '../time';

// Unknown is not zero: whatever is absent, null or out of date stays null all the way to the person.

const LAST_SECOND = 253_402_300_799;

/** A session's figures as its client sent them, not yet checked. */
export interface Usage {
  contextUsedPercent: unknown;
  cost: unknown;
  quota: { window: string; usedPercent: unknown; resetsAtSeconds: unknown }[];
}

export interface Quota {
  host: string;
  window: string;
  usedPercent: number | null;
  resetsAt: string | null;
}

function numberIn(value: unknown): number | null {
  return typeof value === 'number' && Number.isFinite(value) && value >= 0 ? value : null;
}

function readingOf(given: Usage['quota'][number], session: Session, now: number): QuotaReading {
  const { window } = given;
  const earlier = session.quota?.find((each) => each.window === window);
  const seconds = numberIn(given.resetsAtSeconds);
  const resetsAt = seconds === null || seconds > LAST_SECOND ? null : iso(seconds * 1000);
  const usedPercent = numberIn(given.usedPercent);
  const isSame = earlier?.usedPercent === usedPercent && earlier.resetsAt === resetsAt;
  return isSame ? earlier : { window, usedPercent, resetsAt, at: iso(now) };
}

export function withUsage(session: Session, { contextUsedPercent, cost, quota }: Usage, now: number): Session {
  return {
    ...session,
    contextUsedPercent: numberIn(contextUsedPercent),
    cost: numberIn(cost),
    quota: quota.map((given) => readingOf(given, session, now)),
  };
}

export type QuotaSource = Pick<Session, 'host' | 'quota'>;

/** For each host, the newest reading of each window. A session that has had no reply yet knows none. */
export function newestReadings(sessions: readonly QuotaSource[]): (QuotaReading & { host: string })[] {
  const readings = sessions.flatMap(({ host, quota = [] }) => quota.map((reading) => ({ ...reading, host })));
  readings.sort(
    by(
      ({ usedPercent }) => Number(usedPercent !== null),
      ({ at }) => millis(at),
    ),
  );
  const newest = new Map(readings.map((reading) => [`${reading.host} ${reading.window}`, reading]));
  return [...newest].sort(by(([key]) => key)).map(([, reading]) => reading);
}

export function quotaOf(sessions: readonly QuotaSource[], now: number): Quota[] {
  return newestReadings(sessions).map(({ host, window, usedPercent, resetsAt }) =>
    resetsAt !== null && millis(resetsAt) <= now
      ? { host, window, usedPercent: null, resetsAt: null }
      : { host, window, usedPercent, resetsAt },
  );
}
