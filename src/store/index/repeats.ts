import type { Need } from '../../../schemas/need';
import { fingerprint } from '../../domain/hash';
import { indexKeys } from '../../domain/repeats/likeness';
import type { NeedReader } from '../records/need-reader';
import { Index } from './index';

// Finds the needs that an ask may repeat without reading the rest. The index only names candidates: what they say is
// read from the records.

const PLACE_DIGITS = 8;
/** A page's summary is the start of each of its keys, which is enough to pass over most pages. */
const START_DIGITS = 6;
/** Beyond this many keys, cutting a summary up is quicker than searching it for each. */
const FEW_KEYS = 16;
/** Where the index is far behind, an ask reads this many of the newest needs, and leaves the rest to `tick`. */
const MOST_READ = 2000;
/** After more than these, what the rulings refuse is noted by the next `list`, `tick` or default. */
const MOST_RULINGS_READ = 50;

export interface Candidate {
  id: string;
  /** The same for all needs that were asked in one folder of one host. */
  place: string;
}

/** Empty for a need that cannot be read. */
type Keyed = [place?: string, ...keys: string[]];

function keyedOf(need: Need): Keyed {
  return [fingerprint([need.pane.host, need.pane.cwd, need.checkout], PLACE_DIGITS), ...indexKeys(need)];
}

function summarise(values: Keyed[]): string {
  let starts = '';
  for (const value of values) for (let at = 1; at < value.length; at++) starts += value[at]?.slice(0, START_DIGITS);
  return starts;
}

function hasAny(summary: string, starts: ReadonlySet<string>): boolean {
  if (starts.size <= FEW_KEYS) return [...starts].some((start) => summary.includes(start));
  for (let at = 0; at < summary.length; at += START_DIGITS)
    if (starts.has(summary.slice(at, at + START_DIGITS))) return true;
  return false;
}

export class RepeatIndex {
  private readonly index: Index<Keyed, string>;
  /** The pages that are up to date, newest first. */
  private readonly keys: string[] = [];
  /** False where some older needs are not in it yet. */
  readonly isWhole: boolean;

  constructor(needReader: NeedReader, { mustBeWhole = false } = {}) {
    let rulingsRead = 0;
    const read = (id: string) => {
      const { record, damaged } = needReader.needs.read(id);
      // Reading a need with its rulings notes what they refuse, so that `add` knows of a no that has just arrived.
      if (rulingsRead < MOST_RULINGS_READ && needReader.filesNaming(id).length > 0 && ++rulingsRead)
        needReader.readAndNote(id);
      const isUnreadable = !record && damaged.length > 0;
      return { value: isUnreadable ? ([] as Keyed) : record && keyedOf(record), isVolatile: isUnreadable };
    };
    const copied = needReader.idsWithCopies();
    this.index = new Index({ feeds: needReader.feeds, copied }, { name: 'repeats', read, summarise });
    const all = this.index.keys().reverse();
    for (const key of all) {
      if (!mustBeWhole && this.index.reads >= MOST_READ) break;
      this.index.summary(key);
      this.keys.push(key);
    }
    this.isWhole = this.keys.length === all.length;
    this.index.save();
  }

  /** The needs that cannot be read, and so are under no key. */
  unreadIds(): string[] {
    return [...this.index.active].flatMap(([id, value]) => (value.length === 0 ? id : []));
  }

  under(keys: readonly string[]): Candidate[] {
    const { index } = this;
    const wanted = new Set<string | undefined>(keys);
    const starts = new Set(keys.map((key) => key.slice(0, START_DIGITS)));
    const pages = this.keys.filter((key) => hasAny(index.summary(key) ?? '', starts));
    return [...index.active, ...pages.flatMap((key) => index.values(key))]
      .filter(([, value]) => value.some((key, at) => at > 0 && wanted.has(key)))
      .map(([id, [place = '']]) => ({ id, place }));
  }
}
