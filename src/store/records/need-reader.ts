import { NEED_ID } from '../../../schemas/names';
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
import { Feed } from '../../system/files/feed';
import { touch } from '../files/write';
import { NEEDS, RULINGS } from '../kinds/all';
import { checkRulings, noteStancesOf } from '../proof/proof';
import type { Store } from '../store';
import { Collection, type Damaged } from './collection';

interface NeedReading {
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
const NAMES_A_NEED = new RegExp(NEED_ID);

/** The need that a file of needs/ or rulings/ is about; empty for none. */
export function idOfFile(file: string): string {
  return NAMES_A_NEED.exec(file)?.[0] ?? '';
}

/** Reads needs together with their rulings. It looks at no names but those that bear on the need. */
export class NeedReader {
  readonly feeds: [needs: Feed, rulings: Feed];
  readonly needs: Collection<Need, Version<Need>>;
  readonly rulings: Collection<RulingRecord>;

  /** With `listed`, it takes that one's names. Files are still read as they are now. */
  constructor(
    readonly store: Store,
    listed?: NeedReader,
  ) {
    this.feeds = listed?.feeds ?? [new Feed(store, NEEDS), new Feed(store, RULINGS)];
    this.needs = new Collection(store, NEEDS, NEEDS.folder, this.feeds[0]);
    this.rulings = new Collection(store, RULINGS, RULINGS.folder, this.feeds[1]);
  }

  /** Every id that contains `text`, and maybe a few more. */
  idsWith(text: string): string[] {
    const files = this.feeds[0].filesWith(text).concat(this.needs.others);
    return new Collection(this.store, NEEDS, NEEDS.folder, files).names();
  }

  /** The needs that have a conflict copy, or a copy or a placeholder of a ruling. */
  idsWithCopies(): string[] {
    const ofRulings = this.rulings.others.flatMap((file) => (!OUR_TEMPORARY.test(file) && idOfFile(file)) || []);
    return [...new Set([...this.needs.namesWithCopies(), ...ofRulings])];
  }

  /** Files that seem to be records but have no valid name. */
  strays(): Damaged[] {
    return [...this.needs.strays(), ...this.rulings.strays()];
  }

  /** An index passes `isForIndex`, as it need not be told of a ruling that is proven by this reading. */
  read(id: string, isForIndex = false): NeedReading {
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
    if (hasNew && !isForIndex) touch(this.store, this.needs.fileOf(id));
    const flaws = [...readings.flatMap((reading) => reading.damaged), ...placeholders, ...unknown];
    return { found, damaged: [...damaged, ...flaws, ...lost.map((name) => flawed(name, LOST_RULING))] };
  }

  /** As `read`, and it notes what the person has refused or approved there, if that is not known yet. */
  readAndNote(id: string, isForIndex = false): NeedReading {
    const reading = this.read(id, isForIndex);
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

  /** The files in rulings/ whose names contain this id. */
  filesNaming(id: string): string[] {
    const others = this.rulings.others.filter((file) => (/^\d/.test(file) ? file.startsWith(id) : file.includes(id)));
    return this.feeds[1].filesFrom(id).concat(others);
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
