import type { SessionSnooze } from '../../schemas/snooze';
import { fingerprint } from './hash';
import type { Ruling } from './rulings/ruling';
import type { NeedState, NeedWithRulings } from './rulings/state';
import { iso, MINUTE, millis } from './time';

// When a need or a waiting session that the person has put off comes back. Other code asks only `isPutOff`.

/** What a need's row says of it. */
export interface NeedDeferral {
  /** Null unless it is snoozed now. */
  snoozedUntil: string | null;
  /** When its last snooze or hold ended, or will end; null if it had none. */
  returnsAt: string | null;
  /** `decideBy`, or later where a snooze or a hold left no time for the warning. */
  defaultAt: string;
}

/** What a session's row says of it. */
export interface SessionDeferral {
  /** Present while it is snoozed. */
  snoozedUntil?: string;
  /** When the snooze of this wait ended, or will end. */
  returnsAt?: string;
}

type Deferred = NeedDeferral | SessionDeferral;

/** The stored words by which the person has put sessions off. */
export interface Deferrals {
  snoozes?: SessionSnooze[];
}

/** It is out of the inbox for now. */
export function isPutOff({ snoozedUntil }: Deferred): boolean {
  return Boolean(snoozedUntil);
}

/** As a clause; nothing where it is not put off. */
export function describeDeferral({ snoozedUntil }: Deferred): string | undefined {
  return snoozedUntil ? `the person has snoozed it until ${snoozedUntil}` : undefined;
}

/** A time of 0 means that the need was never put off. */
interface Times {
  /** The end of a snooze that nothing has cut short. It may be past. */
  snoozedUntil: number;
  returnsAt: number;
  /** No default comes before this, so that the person is warned first. */
  warnedAt: number;
}

const USUAL_WARNING = 15 * MINUTE;

/** The times of the rulings, replies and amendments that the person had not seen when they snoozed. Each ends the snooze. */
function changesSince(snooze: Ruling, { need, rulings, remarks = [] }: NeedWithRulings, digest: string): number[] {
  const inSight = new Set(snooze.inSight);
  const changes = [
    ...rulings.filter(({ by }) => by !== 'default'),
    ...remarks.filter(({ kind, by }) => kind === 'comment' && by !== 'person'),
  ].flatMap(({ id, at }) => (inSight.has(id) ? [] : Math.max(millis(at), millis(snooze.at))));
  if (snooze.digest === digest) return changes;
  // An edit by hand records no time. It ends the snooze, but the default still waits until the snooze would have ended.
  const amendedAt = millis(need.amended?.at);
  return [...changes, amendedAt > millis(snooze.at) ? amendedAt : Number.POSITIVE_INFINITY];
}

/** It uses the records alone, with no clock and no config, so that every host comes to the same times. */
export function deferralTimes(found: NeedWithRulings, { digest, release }: NeedState): Times {
  const returnsAt = millis(release?.at);
  const warnedAt = release ? returnsAt + (release.warningMs ?? USUAL_WARNING) : 0;
  const snooze = found.remarks?.findLast(({ kind, by }) => kind === 'snooze' && by === 'person');
  if (snooze?.kind !== 'snooze') return { snoozedUntil: 0, returnsAt, warnedAt };
  const changes = changesSince(snooze, found, digest);
  const endsAt = changes.reduce((a, b) => Math.min(a, b), millis(snooze.until ?? snooze.at));
  return {
    snoozedUntil: changes.length === 0 ? millis(snooze.until) : 0,
    returnsAt: Math.max(returnsAt, endsAt),
    warnedAt: Math.max(warnedAt, endsAt + (snooze.warningMs ?? USUAL_WARNING)),
  };
}

export function deferralOfNeed(found: NeedWithRulings, state: NeedState, now: number): NeedDeferral {
  const { decideBy } = found.need;
  const { snoozedUntil, returnsAt, warnedAt } = deferralTimes(found, state);
  return {
    snoozedUntil: state.status === 'open' && snoozedUntil > now ? iso(snoozedUntil) : null,
    returnsAt: returnsAt > 0 ? iso(returnsAt) : null,
    defaultAt: decideBy !== '' && warnedAt > millis(decideBy) ? iso(warnedAt) : decideBy,
  };
}

interface Waiting {
  id: string;
  host: string;
  since: string;
  dialogs: { since: string; text: string }[];
}

/** A name for each thing that a session waits for. A dialog's id would not do: it changes when a hook begins to wait. */
export function waitsOf({ since, dialogs }: Waiting): string[] {
  return dialogs.length > 0 ? dialogs.map(({ since, text }) => fingerprint([since, text])) : [fingerprint([since])];
}

/** For a session that needs the person. One that waits on an open `need` of its own is put off with that need. */
export function deferralOfSession(
  session: Waiting,
  need: NeedDeferral | undefined,
  { snoozes = [] }: Deferrals,
  now: number,
): SessionDeferral {
  if (need) return need.snoozedUntil ? { snoozedUntil: need.snoozedUntil } : {};
  const snooze = snoozes.find(({ host, sessionId }) => host === session.host && sessionId === session.id);
  if (!snooze || !waitsOf(session).every((wait) => snooze.waits.includes(wait))) return {};
  const { until, cleared } = snooze;
  return { returnsAt: until, ...(!cleared && millis(until) > now && { snoozedUntil: until }) };
}
