import type { Need } from '../../../schemas/need';
import { RULING_ID, type RulingRecord } from '../../../schemas/ruling';
import type { Version } from '../../domain/merge/stamps';
import { firstIdOf } from '../../domain/needs/ids';
import { by } from '../../domain/order';
import { countedRulings, sortOutUnknown } from '../../domain/rulings/defaults';
import { isRemark } from '../../domain/rulings/ruling';
import { isRulingOn, type NeedWithRulings } from '../../domain/rulings/state';
import { millis } from '../../domain/time';
import { OUR_TEMPORARY } from '../../system/files/atomic-write';
import { Catalog, type LargeFolder, OTHER } from '../cache/catalog';
import { NEEDS, RULINGS } from '../kinds/needs';
import { checkRulings, noteStancesOf } from '../proof/rulings';
import type { Store } from '../store';
import { Collection, type Damaged } from './collection';

export interface NeedReading {
  found: NeedWithRulings | undefined;
  damaged: Damaged[];
}

const byTime = by<{ at: string; id: string }>(
  ({ at }) => millis(at),
  ({ id }) => id,
);

export const LOST_RULING =
  'was removed or changed after it was proven. It still counts, and `needs sync` puts it back.';

const NAMES_A_RULING = new RegExp(RULING_ID);

/** Reads needs together with their rulings. It looks at no names but those that bear on the need. */
export class NeedReader {
  readonly catalogs: Record<LargeFolder, Catalog>;
  /** These two read any record by its name, with its conflict copies, and list no others. */
  readonly needs: Collection<Need, Version<Need>>;
  readonly rulings: Collection<RulingRecord>;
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
    const stored = readings.flatMap(({ record }) => (record && isRulingOn(need, record) ? [record] : []));
    const { checked, unverified, lost, hasNew } = checkRulings(this.store, need, stored);
    const { known, doubts } = sortOutUnknown(checked);
    const flawed = (name: string, problem: string): Damaged => ({
      file: this.rulings.fileOf(name),
      problem,
      problems: [],
    });
    const unknown = doubts.map(({ id, problem }) => flawed(id, problem));
    const placeholders = files.flatMap((file) => this.asPlaceholder(file, names));
    // A proven ruling counts from its copy, whatever has become of its file.
    const unreadable = [...readings.flatMap((reading) => (reading.record ? [] : reading.damaged)), ...placeholders]
      .filter(({ file }) => !lost.some((name) => file.includes(name)))
      .concat(unknown);
    const all: NeedWithRulings = {
      need,
      rulings: known.filter((ruling) => !isRemark(ruling)),
      remarks: known.filter(isRemark).sort(byTime),
      ...(unverified.length > 0 && { unverified: unverified.sort(byTime) }),
      unreadableRulings: unreadable.map(({ file }) => file),
    };
    const found = Object.assign(all, countedRulings(all, this.store.host, Date.now()));
    if (hasNew) noteStancesOf(this.store, found, Date.now());
    const flaws = [...readings.flatMap((reading) => reading.damaged), ...placeholders, ...unknown];
    return { found, damaged: [...damaged, ...flaws, ...lost.map((name) => flawed(name, LOST_RULING))] };
  }

  /** As `read`, and it notes what the person has refused or approved there, if that is not known yet. */
  readAndNote(id: string): NeedReading {
    const reading = this.read(id);
    if (reading.found) noteStancesOf(this.store, reading.found, Date.now());
    return reading;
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
