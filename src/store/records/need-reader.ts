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
import { Catalog, type LargeFolder, OTHER } from '../cache/catalog';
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

/** Reads needs together with their rulings. It looks at no names but those that bear on the need. */
export class NeedReader {
  readonly catalogs: Record<LargeFolder, Catalog>;
  /** These two read any record by its name, with its conflict copies, and list no others. */
  readonly needs: Collection<Need, Version<Need>>;
  readonly rulings: Collection<Ruling>;
  private whole: Pick<NeedReader, 'needs' | 'rulings'> | undefined;

  /** With `listed`, it takes that one's names. Files are still read as they are now. */
  constructor(
    readonly store: Store,
    listed?: NeedReader,
  ) {
    const needs = listed?.catalogs.needs ?? new Catalog(store, 'needs');
    const rulings = listed?.catalogs.rulings ?? new Catalog(store, 'rulings', needs.cursor !== '');
    this.catalogs = { needs, rulings };
    this.needs = new Collection(store, NEEDS, NEEDS.folder, needs.files(OTHER));
    this.rulings = new Collection(store, RULINGS, RULINGS.folder, rulings.files(OTHER));
  }

  /** False where the names are not all confirmed by a listing. */
  get isExact(): boolean {
    return this.catalogs.needs.isExact && this.catalogs.rulings.isExact;
  }

  /** Both folders with all their names. */
  listed(): Pick<NeedReader, 'needs' | 'rulings'> {
    this.whole ??= {
      needs: new Collection(this.store, NEEDS, NEEDS.folder, this.catalogs.needs.all()),
      rulings: new Collection(this.store, RULINGS, RULINGS.folder, this.catalogs.rulings.all()),
    };
    return this.whole;
  }

  /** Every id that holds `text`, and maybe a few more. */
  idsWith(text: string): string[] {
    const { needs } = this.catalogs;
    const files = needs.parts().flatMap((part) => needs.files(part, text));
    return new Collection(this.store, NEEDS, NEEDS.folder, [...new Set(files.concat(this.needs.files))]).names();
  }

  /** Files that seem to be records but have no valid name. */
  strays(): Damaged[] {
    return [...this.needs.strays(), ...this.rulings.strays()];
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

  /** The files in rulings/ whose names hold this id. */
  filesNaming(id: string): string[] {
    const others = this.rulings.files.filter((file) => (/^\d/.test(file) ? file.startsWith(id) : file.includes(id)));
    return this.catalogs.rulings.filesOf(id).concat(others);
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
