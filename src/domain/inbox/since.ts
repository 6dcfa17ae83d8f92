import type { Look } from '../../../schemas/look';
import { fingerprint } from '../hash';
import { tookTheirDefault } from '../rulings/defaults';
import type { Status } from '../sessions/roll-up';
import type { SessionRow } from '../sessions/rows';
import { formatDuration } from '../text/duration';
import { MINUTE, millis } from '../time';

/** What has happened since the person last had an inbox in front of them, on any host. */
export interface SinceYouLeft {
  /** Null where they never had. */
  since: string | null;
  finished: number;
  failed: number;
  stalled: number;
  defaulted: number;
  /** The line that a screen opens on. Empty where all four are 0. */
  message: string;
}

/** A screen that is in use records a look this often. */
export const LOOK_EVERY_MS = MINUTE;
/** After this long with no key or tap, the person has left a screen that stayed open. */
export const LEFT_AFTER_MS = 15 * MINUTE;

function troubleNameOf({ host, id, since, failure, stalled }: SessionRow): string {
  return fingerprint([host, id, since, (failure ?? stalled)?.cause], 8);
}

export function troublesIn({ sessions }: Status): string[] {
  return sessions.filter(({ failure, stalled }) => failure ?? stalled).map(troubleNameOf);
}

export function sinceYouLeft(
  { sessions, defaulted: defaults }: Status,
  last: Look | undefined,
  now: number,
): SinceYouLeft {
  const isNew = (time: string | undefined): boolean => millis(time) > millis(last?.at);
  const fresh = sessions.filter((session) => !last?.troubles.includes(troubleNameOf(session)));
  const finished = sessions.filter(({ unread }) => isNew(unread?.since)).length;
  const failed = fresh.filter(({ failure }) => failure).length;
  const stalled = fresh.filter((session) => session.stalled).length;
  const defaulted = defaults.filter(({ ruling }) => isNew(ruling?.at)).length;
  const counts = Object.entries({ finished, failed, stalled }).flatMap(([what, count]) =>
    count > 0 ? `${count} ${what}` : [],
  );
  const parts = [...counts, ...(defaulted > 0 ? [tookTheirDefault(defaulted)] : [])];
  const ago = last?.at ? `, ${formatDuration(now - millis(last.at))} ago` : '';
  const message = parts.length > 0 ? `Since you left${ago}: ${parts.join(', ')}.` : '';
  return { since: last?.at ?? null, finished, failed, stalled, defaulted, message };
}
