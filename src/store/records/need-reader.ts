import type { Need } from '../../../schemas/need';
import { RULING_ID, type Ruling } from '../../../schemas/ruling';
import type { Version } from '../../domain/merge/stamps';
import { firstIdOf } from '../../domain/needs/ids';
import { by } from '../../domain/order';
import { countedRulings, sortOutUnknown } from '../../domain/rulings/counted';
import { asRead } from '../../domain/rulings/part';
import { isRemark } from '../../domain/rulings/remarks';
import { isRulingOn, type NeedWithRulings } from '../../domain/rulings/state';
import { millis } from '../../domain/time';
import { OUR_TEMPORARY } from '../../system/atomic-write';
import { NEEDS, RULINGS } from '../kinds/needs';
import type { Store } from '../store';
import { Collection, type Damaged } from './collection';

export interface NeedReading {
  found: NeedWithRulings | undefined;
  damaged: Damaged[];
}

const byTime = by<Ruling>(
  ({ at }) => millis(at),
  ({ id }) => id,
);

const NAMES_A_RULING = new RegExp(RULING_ID);

/** The first place in a sorted list that is not before `text`. */
function placeOf(files: readonly string[], text: string): number {
  let start = 0;
  for (let end = files.length; start < end; ) {
    const middle = (start + end) >> 1;
    if ((files[middle] as string) < text) start = middle + 1;
    else end = middle;
  }
  return start;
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
    const files = this.filesNaming(firstIdOf(need));
    const names = new Set(files.flatMap((file) => this.rulings.nameIn(file) ?? []));
    const readings = [...names].map((name) => this.rulings.read(name));
    const own = readings.flatMap(({ record }) => (record && isRulingOn(need, record) ? [asRead(record)] : []));
    const { known: stored, doubts } = sortOutUnknown(own);
    const unknown = doubts.map(({ id, problem }) => ({ file: this.rulings.fileOf(id), problem, problems: [] }));
    const remarks = stored.filter(isRemark).sort(byTime);
    const decisions = remarks.length > 0 ? stored.filter((ruling) => !isRemark(ruling)) : stored;
    const placeholders = files.flatMap((file) => this.asPlaceholder(file, names));
    const unreadable = [
      ...readings.flatMap((reading) => (reading.record ? [] : reading.damaged)),
      ...placeholders,
      ...unknown,
    ];
    return {
      found: {
        need,
        ...countedRulings(need, decisions, this.store.host, Date.now(), remarks),
        remarks,
        unreadableRulings: unreadable.map(({ file }) => file),
      },
      damaged: [...damaged, ...readings.flatMap((reading) => reading.damaged), ...placeholders, ...unknown],
    };
  }

  /** The need at `id`, and any that were given a new id after colliding with it. */
  family(id: string, seen = new Set<string>()): NeedWithRulings[] {
    if (seen.has(id)) return [];
    seen.add(id);
    const { found } = this.read(id);
    return found ? [found, ...(found.need.displaced ?? []).flatMap((next) => this.family(next, seen))] : [];
  }

  /** The files in rulings/ whose names hold this id. Nearly all begin with their id, so few need a search. */
  private filesNaming(id: string): string[] {
    this.sortedRulings ??= this.rulings.files.toSorted();
    const files = this.sortedRulings;
    const notByDigit = [...files.slice(0, placeOf(files, '0')), ...files.slice(placeOf(files, ':'))];
    return [
      ...files.slice(placeOf(files, id), placeOf(files, `${id}\uffff`)),
      ...notByDigit.filter((file) => file.includes(id)),
    ];
  }

  /** A cloud folder's placeholder or a half-done download shows that there is a ruling which we cannot read yet. */
  private asPlaceholder(file: string, present: ReadonlySet<string>): Damaged[] {
    const name = NAMES_A_RULING.exec(file)?.[0];
    if (!name || present.has(name) || OUR_TEMPORARY.test(file)) return [];
    return [
      {
        file: `${RULINGS.folder}/${file}`,
        problem: 'is a placeholder: the ruling has not been downloaded',
        problems: [],
      },
    ];
  }
}
