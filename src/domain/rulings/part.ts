import type { FilePart } from '../../../schemas/evidence';
import type { Ruling } from '../../../schemas/ruling';
import { nameFrom } from '../text/words';

// A ruling that takes part of a diff is stored as a hold, with its key in `partOf`. Release 1.0 therefore applies
// none of the diff and takes no default. Everywhere but in its file, it is a plain ruling with `only` and `left`.

export type Part = Pick<Ruling, 'only' | 'left'>;

const MOST_NAMED = 20;

export function asStored(ruling: Ruling): Ruling {
  return ruling.only ? { ...ruling, key: '', hold: true, partOf: ruling.key } : ruling;
}

export function asRead(ruling: Ruling): Ruling {
  return ruling.only && ruling.partOf ? { ...ruling, key: ruling.partOf, hold: false } : ruling;
}

/** The keys that a view or an event has for a partial ruling, and for no other. */
export function partIn({ only, left = [] }: Part): Part {
  return only ? { only, left } : {};
}

export function describePart(part: readonly FilePart[], cwd = ''): string {
  const named = part.slice(0, MOST_NAMED).map(({ path, hunks }) => {
    const name = cwd ? nameFrom(cwd, path) : path;
    return hunks ? `${name} (${hunks.length > 1 ? 'hunks' : 'hunk'} ${hunks.join(', ')})` : name;
  });
  return named.join(', ') + (part.length > MOST_NAMED ? ` and ${part.length - MOST_NAMED} more files` : '');
}
