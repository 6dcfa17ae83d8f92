import { type Hunk, newLines, oldLines } from './patch';
import { marked, range } from './render';

/** The diff that adds the hunks in `take` to a file which has those in `base` already. Both count from 1. */
export function sliceOf(hunks: readonly Hunk[], base: ReadonlySet<number>, take: ReadonlySet<number>): string {
  let [oldShift, newShift] = [0, 0];
  const parts = hunks.map((hunk, at) => {
    const [olds, news] = [oldLines(hunk).length, newLines(hunk).length];
    const { oldAt, rows } = hunk;
    const place = oldAt === undefined ? '' : ` -${range(oldAt + oldShift, olds)} +${range(oldAt + newShift, news)} @@`;
    if (base.has(at + 1)) oldShift += news - olds;
    if (base.has(at + 1) || take.has(at + 1)) newShift += news - olds;
    return take.has(at + 1) ? `@@${place}\n${rows.map(({ sign, text }) => marked(sign, text)).join('')}` : '';
  });
  return parts.join('');
}
