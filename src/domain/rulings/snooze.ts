import type { Ruling } from '../../../schemas/ruling';
import { MINUTE, millis } from '../time';
import { type RemarkContent, remarksOf } from './remarks';
import { digestOf, type NeedState, type NeedWithRulings } from './state';

/** How the person has put a need off. A time of 0 means that they have not. */
export interface Deferral {
  /** The end of a snooze that nothing has cut short. It may be past. */
  snoozedUntil: number;
  /** When the last snooze or hold ended, or will end. */
  returnsAt: number;
  /** No default comes before this, so that the warning has its time. */
  warnedAt: number;
}

const NOT_DEFERRED: Deferral = { snoozedUntil: 0, returnsAt: 0, warnedAt: 0 };
const USUAL_WARNING = 15 * MINUTE;

/** Without `until`, it ends the snooze. */
export function snoozeRemark(found: NeedWithRulings, until: string | undefined, warningMs: number): RemarkContent {
  const inSight = [...found.rulings, ...remarksOf(found, 'comment')].map(({ id }) => id);
  return { type: 'snooze', of: digestOf(found.need), inSight, warningMs, ...(until && { until }) };
}

/** When each thing happened that the person had not seen as they snoozed. */
function changesSince(snooze: Ruling, found: NeedWithRulings, digest: string): number[] {
  const inSight = new Set(snooze.inSight);
  const changes = [
    ...found.rulings.filter(({ by }) => by !== 'default'),
    ...remarksOf(found, 'comment').filter(({ by }) => by !== 'person'),
  ].flatMap(({ id, at }) => (inSight.has(id) ? [] : Math.max(millis(at), millis(snooze.at))));
  if (snooze.of === digest) return changes;
  // An edit by hand records no time. It ends the snooze, but the default still waits until the snooze would have ended.
  const amendedAt = millis(found.need.amended?.at);
  return [...changes, amendedAt > millis(snooze.at) ? amendedAt : Number.POSITIVE_INFINITY];
}

function ofSnooze(snooze: Ruling, found: NeedWithRulings, digest: string): Deferral {
  const changes = changesSince(snooze, found, digest);
  const returnsAt = changes.reduce((a, b) => Math.min(a, b), millis(snooze.until ?? snooze.at));
  return {
    snoozedUntil: changes.length === 0 ? millis(snooze.until) : 0,
    returnsAt,
    warnedAt: returnsAt + (snooze.warningMs ?? USUAL_WARNING),
  };
}

/** It rests on the records alone, with no clock and no config, so every host comes to the same times. */
export function deferralOf(found: NeedWithRulings, { digest, release }: NeedState): Deferral {
  const snooze = remarksOf(found, 'snooze').findLast(({ by }) => by === 'person');
  const snoozed = snooze ? ofSnooze(snooze, found, digest) : NOT_DEFERRED;
  if (!release) return snoozed;
  return {
    snoozedUntil: snoozed.snoozedUntil,
    returnsAt: Math.max(snoozed.returnsAt, millis(release.at)),
    warnedAt: Math.max(snoozed.warnedAt, millis(release.at) + (release.warningMs ?? USUAL_WARNING)),
  };
}
