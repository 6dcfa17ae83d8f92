import type { PictureRecord } from '../../../schemas/picture';
import { canonical, sha256 } from '../hash';
import { by, greater } from '../order';
import { millis } from '../time';
import type { Merger } from './merger';

type Use = PictureRecord['uses'][string];

const byTime = by<Use>(({ at }) => millis(at), canonical);

export function isShown({ uses }: Pick<PictureRecord, 'uses'>): boolean {
  return Object.values(uses).some((use) => use.isShown);
}

export function isIntact({ hash, data }: PictureRecord): boolean {
  return sha256(Buffer.from(data, 'base64')) === hash;
}

const byData = by<PictureRecord>(
  (picture) => Number(isIntact(picture)),
  ({ data }) => data,
);

/** Each need's last word on the picture counts, and the bytes stay while any need shows it. */
export const pictureMerger: Merger<PictureRecord> = {
  prepare: (picture) => picture,
  merge(a, b) {
    const all = [a, b].flatMap(({ uses }) => Object.entries(uses));
    const uses = Object.fromEntries(all.sort(([p, x], [q, y]) => (p === q ? byTime(x, y) : p < q ? -1 : 1)));
    return { hash: a.hash, uses, data: isShown({ uses }) ? greater(a, b, byData).data : '' };
  },
  loses: () => false,
};
