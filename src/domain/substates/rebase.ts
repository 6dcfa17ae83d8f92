// Lays the person's unsaved edit of the set over what an agent has changed in it meanwhile.
import type { Kind } from '../../../schemas/need';
import { same } from '../hash';

/** A new column has no id yet. */
export interface StateDraft {
  id?: string;
  name: string;
  description: string;
  kinds: Kind[];
  projects?: string[] | undefined;
}

export interface Rebased {
  states: StateDraft[];
  /** Where both changed one thing: what saving would replace. */
  clashes: string[];
}

const FIELDS = ['name', 'description', 'kinds', 'projects'] as const;

/** `base` is the set that the edit began from. Whatever the person changed stays, and the rest follows `theirs`. */
export function rebased(base: StateDraft[], mine: StateDraft[], theirs: StateDraft[]): Rebased {
  const clashes: string[] = [];
  const idsOf = (states: StateDraft[]): (string | undefined)[] => states.map(({ id }) => id);
  const findIn = (states: StateDraft[], { id }: StateDraft): StateDraft | undefined =>
    id ? states.find((each) => each.id === id) : undefined;
  const differs = (a: unknown, b: unknown): boolean => !same(a ?? [], b ?? []);
  const isEdited = (state: StateDraft, old: StateDraft): boolean => FIELDS.some((key) => differs(state[key], old[key]));

  const kept = mine.flatMap((own): StateDraft[] => {
    const [old, their] = [findIn(base, own), findIn(theirs, own)];
    if (!old) return [own];
    if (!their && isEdited(own, old)) clashes.push(`“${old.name}” has been removed. Saving brings it back.`);
    if (!their) return isEdited(own, old) ? [own] : [];
    const fields = FIELDS.map((key) => {
      if (!differs(own[key], old[key])) return [key, their[key]];
      if (differs(their[key], old[key]) && differs(their[key], own[key]))
        clashes.push(`The ${key} of “${old.name}” became “${their[key] ?? ''}”. Saving replaces that with yours.`);
      return [key, own[key]];
    });
    return [{ ...own, ...Object.fromEntries(fields) }];
  });
  for (const old of base) {
    const their = findIn(theirs, old);
    if (their && !findIn(mine, old) && isEdited(their, old))
      clashes.push(`“${old.name}” has been edited. Saving still removes it.`);
  }
  const states = [...kept, ...theirs.filter((each) => !findIn(base, each) && !findIn(mine, each))];
  const hasMoved = !same(
    idsOf(mine.filter((each) => findIn(base, each))),
    idsOf(base.filter((each) => findIn(mine, each))),
  );
  if (hasMoved) return { states, clashes };
  // Their order fills the places of the columns that they know, so one that the person has added stays where it is.
  const inTheirOrder = theirs.flatMap((each) => findIn(states, each) ?? []);
  return { states: states.map((each) => (findIn(theirs, each) && inTheirOrder.shift()) || each), clashes };
}
