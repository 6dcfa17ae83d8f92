import type { Need } from '../../../schemas/need';
import type { Ruling } from '../../../schemas/ruling';
import type { Version } from '../../domain/merge/stamps';
import { firstIdOf } from '../../domain/needs/ids';
import { isRulingOn, type NeedWithRulings } from '../../domain/rulings/state';
import { NEEDS, RULINGS } from '../kinds/needs';
import type { Store } from '../store';
import { Collection, type Damaged } from './collection';

export interface NeedReading {
  found: NeedWithRulings | undefined;
  damaged: Damaged[];
}

/** By binary search in a sorted list. */
function filesBeginning(files: readonly string[], prefix: string): string[] {
  let start = 0;
  for (let end = files.length; start < end; ) {
    const middle = (start + end) >> 1;
    if ((files[middle] as string) < prefix) start = middle + 1;
    else end = middle;
  }
  let stop = start;
  while (files[stop]?.startsWith(prefix)) stop++;
  return files.slice(start, stop);
}

/** Reads needs together with their rulings. */
export class NeedReader {
  readonly needs: Collection<Need, Version<Need>>;
  readonly rulings: Collection<Ruling>;
  private sortedRulings: string[] | undefined;

  /** With `listed`, it takes that listing instead of making one. Files are still read as they are now. */
  constructor(
    readonly store: Store,
    listed?: NeedReader,
  ) {
    this.needs = new Collection(store, NEEDS, NEEDS.folder, listed?.needs.listing);
    this.rulings = new Collection(store, RULINGS, RULINGS.folder, listed?.rulings.listing);
  }

  read(id: string): NeedReading {
    const { record: need, damaged } = this.needs.read(id);
    if (!need) return { found: undefined, damaged };
    const readings = this.rulingNames(firstIdOf(need)).map((name) => this.rulings.read(name));
    const rulings = readings.flatMap(({ record }) => (record && isRulingOn(need, record) ? [record] : []));
    const unreadableRulings = readings.flatMap((reading) =>
      reading.record ? [] : reading.damaged.map(({ file }) => file),
    );
    return {
      found: { need, rulings, unreadableRulings },
      damaged: [...damaged, ...readings.flatMap((reading) => reading.damaged)],
    };
  }

  /** The need at `id`, and any that were given a new id after colliding with it. */
  family(id: string, seen = new Set<string>()): NeedWithRulings[] {
    if (seen.has(id)) return [];
    seen.add(id);
    const { found } = this.read(id);
    return found ? [found, ...(found.need.displaced ?? []).flatMap((next) => this.family(next, seen))] : [];
  }

  private rulingNames(id: string): string[] {
    this.sortedRulings ??= this.rulings.files.toSorted();
    const files = filesBeginning(this.sortedRulings, id);
    return [...new Set(files.flatMap((file) => this.rulings.nameIn(file) ?? []))];
  }
}
