import type { SessionSnooze } from '../../../schemas/snooze';
import { fingerprint } from '../hash';
import { by } from '../order';
import type { ListedNeed } from '../substates/columns';
import { millis } from '../time';
import type { DialogRow } from './dialogs';

interface Waiting {
  id: string;
  host: string;
  since: string;
  dialogs: DialogRow[];
}

export interface SnoozeTimes {
  /** Present while it is snoozed. */
  snoozedUntil?: string;
  /** When the snooze of this wait ended, or will end. */
  returnsAt?: string;
}

export type Snoozed<Session> = { until: string } & (({ type: 'need' } & ListedNeed) | ({ type: 'session' } & Session));

/** Not by a dialog's id, which changes when its hook begins to wait. */
export function waitsOf({ since, dialogs }: Waiting): string[] {
  return dialogs.length > 0 ? dialogs.map(({ since, text }) => fingerprint([since, text])) : [fingerprint([since])];
}

export function snoozeTimesOf(session: Waiting, snoozes: readonly SessionSnooze[], now: number): SnoozeTimes {
  const snooze = snoozes.find(({ host, sessionId }) => host === session.host && sessionId === session.id);
  if (!snooze || !waitsOf(session).every((wait) => snooze.waits.includes(wait))) return {};
  const { until, cleared } = snooze;
  return { returnsAt: until, ...(!cleared && millis(until) > now && { snoozedUntil: until }) };
}

/** The first to return comes first. */
export function snoozedAmong<Session extends SnoozeTimes>(
  needs: readonly ListedNeed[],
  sessions: readonly Session[],
): Snoozed<Session>[] {
  const snoozed: Snoozed<Session>[] = [
    ...needs.flatMap((need) => (need.snoozedUntil ? { ...need, type: 'need' as const, until: need.snoozedUntil } : [])),
    ...sessions.flatMap((row) =>
      row.snoozedUntil ? [{ ...row, type: 'session' as const, until: row.snoozedUntil }] : [],
    ),
  ];
  return snoozed.sort(by(({ until }) => millis(until)));
}
