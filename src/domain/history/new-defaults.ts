import type { Seen } from '../../../schemas/seen';
import { fingerprint } from '../hash';
import { identityOf } from '../needs/ids';
import type { NeedRow } from '../needs/view';
import { millis, WEEK } from '../time';

/** Tells the defaults that the person has not yet looked at. */
export interface NewDefaults {
  /** Those taken before this time are not counted. */
  since: number;
  has(row: NeedRow): boolean;
}

/** The same for every host's default on one ask. */
export function defaultKeyOf(row: NeedRow): string {
  return fingerprint([identityOf(row), row.digest], 12);
}

export function newDefaultsOf(records: readonly Seen[], now: number): NewDefaults {
  const since = Math.min(now - WEEK, ...records.map((record) => millis(record.since)));
  let seen: Set<string> | undefined;
  const has = (row: NeedRow): boolean => {
    if (row.status !== 'defaulted' || millis(row.ruling?.at) < since) return false;
    seen ??= new Set(records.flatMap(({ defaults }) => defaults.split(' ')));
    return !seen.has(defaultKeyOf(row));
  };
  return { since, has };
}

export function tookTheirDefault(count: number): string {
  return `${count} took ${count === 1 ? 'its' : 'their'} default`;
}
