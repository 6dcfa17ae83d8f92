import type { Need } from '../../../schemas/need';
import { firstIdOf, identityOf, nextIdOf } from '../needs/ids';
import { by } from '../order';
import { joined, type Version } from './stamps';

/** Separates different records that were given the same name. */
export interface Collisions<V> {
  identityOf(record: V): string;
  /** Takes one record for each identity. The first that it returns keeps the name. */
  part(records: V[]): { name: string; record: V }[];
}

function amended(need: Version<Need>, change: Partial<Need>): Version<Need> {
  return joined<Need>({ ...need, ...change }, need, need);
}

export const needCollisions: Collisions<Version<Need>> = {
  identityOf,
  part(needs) {
    const [oldest, ...later] = needs.toSorted(by(identityOf));
    if (!oldest) return [];
    const moved = later.map((need) => amended(need, { id: nextIdOf(need), firstId: firstIdOf(need) }));
    const displaced = [...new Set([...(oldest.displaced ?? []), ...moved.map((need) => need.id)])].sort();
    return [amended(oldest, { displaced }), ...moved].map((record) => ({ name: record.id, record }));
  },
};
