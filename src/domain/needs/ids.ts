import { NEED_ID } from '../../../schemas/names';
import type { Need } from '../../../schemas/need';
import { fingerprint } from '../hash';
import { HOUR, iso, millis } from '../time';

export const WHOLE_ID = new RegExp(`^${NEED_ID}$`);

const JST = 9 * HOUR;
const MINUTE_PART = 'YYMMDD-HHmm-'.length;
export const ID_LENGTH = 'YYMMDD-HHmm-xxxx'.length;
const MOST_MOVES = 64;

/** What stays the same about a need, whatever id it has now. */
export type Identity = Pick<Need, 'id' | 'firstId' | 'createdAt'>;

export function needIdAt(createdAt: number, hexDigits: string): string {
  const digits = iso(createdAt + JST).replace(/\D/g, '');
  return `${digits.slice(2, 8)}-${digits.slice(8, 12)}-${hexDigits}`;
}

export function firstIdOf(need: Identity): string {
  return need.firstId ?? need.id;
}

/** Sorts the older need first. */
export function identityOf(need: Identity): string {
  return `${iso(millis(need.createdAt))} ${firstIdOf(need)}`;
}

export function isSameNeed(a: Identity, b: Identity): boolean {
  return firstIdOf(a) === firstIdOf(b) && millis(a.createdAt) === millis(b.createdAt);
}

/** After an id collision, a need takes the next id in a sequence derived from its identity, so all machines agree. */
function idAtRank(need: Identity, rank: number): string {
  const first = firstIdOf(need);
  return rank === 0 ? first : first.slice(0, MINUTE_PART) + fingerprint([identityOf(need), rank], 4);
}

/** The position of the need's id in that sequence. */
export function idRank(need: Identity): number {
  if (!need.firstId) return 0;
  for (let rank = MOST_MOVES; rank > 0; rank--) if (idAtRank(need, rank) === need.id) return rank;
  return 0;
}

export function nextIdOf(need: Identity): string {
  let rank = idRank(need) + 1;
  while (idAtRank(need, rank) === need.id) rank++;
  return idAtRank(need, rank);
}
