import type { Need } from '../../../schemas/need';
import { fingerprint } from '../../domain/hash';
import { indexKeys } from '../../domain/repeats/likeness';
import type { NeedReader } from '../records/need-reader';
import { Index } from './index';

// Finds the needs that an ask may repeat without reading the rest. The index only names candidates: what they say is
// read from the records.

const PLACE_DIGITS = 8;
/** A key is kept as its first three bytes in base64. A page's summary is all its keys, so they must be short. */
const KEY_LENGTH = 4;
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

function shortened(key: string): string {
  return Buffer.from(key, 'hex').toString('base64', 0, 3);
}

/** Its place, and then its keys. */
function valueFor(need: Need): string {
  const place = fingerprint([need.pane.host, need.pane.cwd, need.checkout], PLACE_DIGITS);
  return place + indexKeys(need).map(shortened).join('');
}

function summarise(values: string[]): string {
  return values.map((value) => value.slice(PLACE_DIGITS)).join('');
}

function hasAny(keys: string, wanted: ReadonlySet<string>): boolean {
  if (wanted.size <= FEW_KEYS && ![...wanted].some((key) => keys.includes(key))) return false;
  for (let at = 0; at < keys.length; at += KEY_LENGTH) if (wanted.has(keys.slice(at, at + KEY_LENGTH))) return true;
  return false;
}

export class RepeatIndex {
  private readonly index: Index<string, string>;
  /** The pages that are up to date, newest first. */
  private readonly keys: string[] = [];
  /** False where some older needs are not in it yet. */
  readonly isWhole: boolean;

  constructor(needReader: NeedReader, { mustBeWhole = false } = {}) {
    let rulingsRead = 0;
    const read = (id: string) => {
      const { record, damaged } = needReader.needs.read(id);
      // Reading a need with its rulings notes what they refuse, so that `add` knows of a no that has just arrived.
      const isRuled = rulingsRead < MOST_RULINGS_READ && needReader.filesNaming(id).length > 0;
      if (isRuled) needReader.readAndNote(id);
      rulingsRead += Number(isRuled);
      const isUnreadable = !record && damaged.length > 0;
      return { value: isUnreadable ? '' : record && valueFor(record), isVolatile: isUnreadable };
    };
    const copied = needReader.idsWithCopies();
    this.index = new Index({ feeds: needReader.feeds, copied }, { name: 'repeats', read, summarise });
    const all = this.index.keys().reverse();
    for (const key of all) {
      if (!mustBeWhole && this.index.reads >= MOST_READ) break;
      if (mustBeWhole) this.index.summary(key);
      else this.index.peek(key);
      this.keys.push(key);
    }
    this.isWhole = this.keys.length === all.length;
    this.index.save();
  }

  /** The needs that cannot be read, and so are under no key. */
  unreadIds(): string[] {
    return [...this.index.active].flatMap(([id, value]) => (value === '' ? id : []));
  }

  under(keys: readonly string[]): Candidate[] {
    const { index } = this;
    const wanted = new Set(keys.map(shortened));
    const pages = this.keys.filter((key) => hasAny(index.summary(key) ?? '', wanted));
    return [...pages.flatMap((key) => [...index.values(key)]), ...index.active]
      .filter(([, value]) => hasAny(value.slice(PLACE_DIGITS), wanted))
      .map(([id, value]) => ({ id, place: value.slice(0, PLACE_DIGITS) }));
  }
}
