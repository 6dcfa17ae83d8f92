import { namesIn } from './names';

const STRIDE = 2048;

/**
 * The names that are in only one of two listings, each with a "/" between its names. New ids sort last, so most of
 * a listing is passed over by comparing text, which is far quicker than comparing sets.
 */
export function namesChanged(before: string, after: string): string[] {
  if (before === after) return [];
  let same = 0;
  while (same + STRIDE <= before.length && before.slice(same, same + STRIDE) === after.slice(same, same + STRIDE))
    same += STRIDE;
  const start = same === 0 ? 0 : before.lastIndexOf('/', same - 1) + 1;
  const gone = new Set(namesIn(before.slice(start)));
  return namesIn(after.slice(start))
    .filter((name) => !gone.delete(name))
    .concat([...gone]);
}
