import { CachedLines } from '../../system/files/cache-file';
import type { Feed, Page as FeedPage } from '../../system/files/feed';
import { hasUnsavedNotes } from '../../system/state/logs';
import type { Unreadable } from '../records/collection';
import type { Progress } from '../store';

// An index keeps one value for each record, so that a command need not read the records. It has a page for each page
// of the feed, and a small head with each page's summary and its active values. Each value is kept with the signature
// of the files that it was read from, and is read again once the feed has another. So an index never has to be locked
// or cleared: any part of it that is old, lost or damaged costs only the reading of those records.

/** Raise this when the shape or the meaning of any index's values changes. */
const VERSION = 8;
/** The head is two files, so that a change rewrites little: one for up to this many pages that changed last, and the rest. */
const MOST_RECENT = 3;
const MOST_PEEKED = 40;
/** Saving what was peeked at costs more than reading this many records again. */
const MOST_UNSAVED = 2;
const TELL_EVERY = 256;
/** On one page of an index that has only the values that were looked up. */
const MOST_LOOKED_UP = 150;

export interface Reading<Value> {
  /** Nothing where there is no such record. */
  value: Value | undefined;
  /** A record with a damaged file is read every time. */
  damaged?: readonly Unreadable[];
  /** The value depends on more than the record's own files, so the record is read every time. */
  isVolatile?: boolean;
}

/** What an index keeps of one kind of record. */
export interface Declaration<Value, Summary> {
  name: string;
  /** All that the values depend on, beside the records. */
  basis?: string;
  read(name: string): Reading<Value>;
  /** Every reader wants an active value, so it is in the head, and its file is checked each time. */
  isActive?(value: Value): boolean;
  /** Whether an active value has to be read again, though its files are as they were. */
  isOutdated?(value: Value): boolean;
  /** Of the values of one page that are not active. */
  summarise?(values: Value[]): Summary;
  /** All that a summary depends on, beside the values. */
  summaryBasis?: string;
}

export interface Source {
  /** The records' own folder, and maybe one whose files begin with the name of the record that they belong to. */
  feeds: [Feed] | [Feed, Feed];
  /** The records that have a conflict copy. They are read every time. */
  copied?: readonly string[];
  onProgress?: Progress | undefined;
}

/** Lists side by side, which are far quicker to read and write than an object for each record. */
interface Page<Value> {
  names: string[];
  signatures: number[];
  values: (Value | null)[];
}

interface Active<Value> {
  name: string;
  /** Of the record's own file, and of all its files. */
  own: number;
  signature: number;
  value: Value;
}

/** What the head has of a page. */
interface Part<Value, Summary> {
  /** The feeds' versions of the page when this was made. */
  version: string;
  /** Ties it to the page's own file. It is 0 where the page has no values. */
  digest: number;
  summary?: Summary | undefined;
  active: Active<Value>[];
  /** The records that are read every time. */
  volatile: string[];
  /** What `peek` has read since. */
  peeked?: Record<string, { signature: number; value: Value | null }>;
}

type Parts<Value, Summary> = Record<string, Part<Value, Summary>>;

function emptyPage<Value>(): Page<Value> {
  return { names: [], signatures: [], values: [] };
}

function digestOf({ signatures }: Page<unknown>): number {
  return signatures.reduce((sum, signature) => sum + signature, 2 * signatures.length);
}

/** For names that are given in order: the sum of the signatures of the page's files that begin with each. */
function summing({ files, signatures }: FeedPage): (name: string) => number {
  let at = 0;
  return (name) => {
    let sum = 0;
    while (at < files.length && (files[at] as string) < name) at++;
    while (files[at]?.startsWith(name)) sum += signatures[at++] as number;
    return sum;
  };
}

export class Index<Value, Summary = undefined> {
  /** The active values of the pages that have been brought up to date, and those of records that are read every time. */
  readonly active = new Map<string, Value>();
  readonly damaged: Unreadable[] = [];
  /** How many records it has had to read. */
  reads = 0;
  private readonly feed: Feed;
  private readonly parts: Parts<Value, Summary>;
  private readonly recent: Parts<Value, Summary>;
  private readonly current = new Set<string>();
  private readonly lookedUp = new Map<string, { page: Page<Value>; isDirty: boolean }>();
  private isDirty = false;

  constructor(
    private readonly source: Source,
    private readonly declaration: Declaration<Value, Summary>,
  ) {
    this.feed = source.feeds[0];
    this.recent = this.load('recent')?.line(1) ?? {};
    this.parts = { ...this.load('head')?.line<Parts<Value, Summary>>(1), ...this.recent };
  }

  /** Of its pages, in order. */
  keys(): string[] {
    const copied = (this.source.copied ?? []).map((name) => this.feed.keyOf(name));
    return [...new Set([...this.feed.keys(), ...copied])].sort();
  }

  /** Brings every page up to date. `isChecked` can spare some active records the look at their files. */
  refresh(isChecked: (value: Value) => boolean = () => true): this {
    const { feed } = this;
    const changed: string[] = [];
    // A small folder's feed has looked at every file already.
    for (const key of feed.isLarge ? this.keys() : []) {
      for (const { name, own, value } of this.parts[key]?.active ?? []) {
        const file = name + feed.kind.extension;
        if (isChecked(value) && feed.signatureNow(file) !== own) changed.push(file);
      }
    }
    if (changed.length > 0) feed.check(changed);
    for (const key of this.keys()) this.part(key);
    return this.save();
  }

  summary(key: string): Summary | undefined {
    return this.part(key).summary;
  }

  /**
   * For a reader to whom an outdated value does no harm, as long as the new one is there too. Where few files of a page
   * have changed, it reads their records as active ones, which is quicker than to bring the page up to date.
   */
  peek(key: string): void {
    const last = this.source.feeds.map((feed) => feed.lastVersion(key));
    const pending = last.flatMap(({ pending }) => pending);
    const version = this.versionOf(
      key,
      last.map(({ version }) => version),
    );
    if (pending.length === 0 || pending.length > MOST_PEEKED || !this.isAsSaved(key, version)) {
      this.part(key);
      return;
    }
    this.current.add(key);
    const part = this.parts[key] as Part<Value, Summary>;
    const start = new RegExp(`^(?:${this.feed.kind.name})`);
    const signatures = new Map<string, number>();
    for (const { file, signature } of pending) {
      const name = start.exec(file)?.[0] ?? '';
      signatures.set(name, (signatures.get(name) ?? 0) + signature);
    }
    const fresh: NonNullable<typeof part.peeked> = {};
    for (const [name, signature] of signatures) {
      const known = part.peeked?.[name];
      const { value, isKept } =
        known?.signature === signature ? { value: known.value, isKept: false } : this.read(name);
      if (value !== null) this.active.set(name, value);
      if (isKept) fresh[name] = { signature, value };
    }
    if (Object.keys(fresh).length > MOST_UNSAVED) this.put(key, { ...part, peeked: { ...part.peeked, ...fresh } });
  }

  /** As it was last saved, which reads no record. */
  savedSummary(key: string): Summary | undefined {
    return this.parts[key]?.summary;
  }

  /** The active records as they were last saved. */
  savedActive(): string[] {
    return this.keys()
      .flatMap((key) => this.parts[key] ?? [])
      .flatMap(({ active, volatile }) => active.map(({ name }) => name).concat(volatile));
  }

  /** The values of a page that are not active. It gives none where their JSON lacks one of `texts`. */
  values(key: string, texts: readonly string[] = []): Map<string, Value> {
    const found = new Map<string, Value>();
    const { digest } = this.part(key);
    const lines = digest === 0 ? undefined : this.load(`page-${key}`);
    const isWhole = lines?.line(1) === digest;
    const lacks = (text: string): boolean => !lines?.bytes.includes(JSON.stringify(text).slice(1, -1));
    if (digest === 0 || (isWhole && texts.some(lacks))) return found;
    const { names, values } = isWhole ? lines.line<Page<Value>>(2) : this.update(key);
    for (let at = 0; at < names.length; at++)
      if (values[at] !== null) found.set(names[at] as string, values[at] as Value);
    return found;
  }

  /** One record's value, as its files are now. It reads no other record. An index is either looked up or refreshed. */
  lookUp(name: string): Value | undefined {
    const key = this.feed.keyOf(name);
    const signature = this.source.feeds.reduce((sum, feed) => sum + feed.signatureFrom(name), 0);
    const kept = this.lookedUp.get(key) ?? { page: this.loadPage(key), isDirty: false };
    this.lookedUp.set(key, kept);
    const { names, signatures, values } = kept.page;
    const at = names.indexOf(name);
    if (signatures[at] === signature && !this.source.copied?.includes(name)) return values[at] ?? undefined;
    const { value, isKept } = this.read(name);
    if (!isKept) return value ?? undefined;
    // The newest comes first, so an older value of the same record is never found.
    const first = <T>(item: T, list: T[]): T[] => [item, ...list.slice(0, MOST_LOOKED_UP - 1)];
    kept.page = { names: first(name, names), signatures: first(signature, signatures), values: first(value, values) };
    kept.isDirty = true;
    return value ?? undefined;
  }

  save(): this {
    for (const feed of this.source.feeds) feed.save();
    if (this.reads > 0) this.source.onProgress?.(this.reads, this.reads);
    for (const [key, { page, isDirty }] of this.lookedUp) if (isDirty) this.write(`page-${key}`, digestOf(page), page);
    this.lookedUp.clear();
    if (!this.isDirty) return this;
    const older = Object.keys(this.recent).sort().slice(0, -1);
    if (older.length >= MOST_RECENT) {
      for (const key of older) delete this.recent[key];
      const keys = this.keys().filter((key) => !this.recent[key]);
      this.write('head', Object.fromEntries(keys.map((key) => [key, this.parts[key]])));
    }
    this.write('recent', this.recent);
    this.isDirty = false;
    return this;
  }

  private get basis(): string {
    return this.declaration.basis ?? '';
  }

  private cacheFile(name: string): string {
    const { store, folder } = this.feed;
    return `${store.cache}/index-${VERSION}/${folder || 'top'}/${this.declaration.name}/${name}`;
  }

  private write(name: string, ...values: unknown[]): void {
    // Reading a ruling keeps its proof in the state folder. Where that failed, the next process must read it again.
    if (!hasUnsavedNotes()) CachedLines.write(this.cacheFile(name), this.basis, ...values);
  }

  private load(name: string): CachedLines | undefined {
    const lines = CachedLines.read(this.cacheFile(name));
    return lines?.line(0) === this.basis ? lines : undefined;
  }

  private loadPage(key: string): Page<Value> {
    return this.load(`page-${key}`)?.line(2) ?? emptyPage();
  }

  private copiedOn(key: string): string[] {
    return this.source.copied?.filter((name) => name.startsWith(key)) ?? [];
  }

  private versionOf(key: string, versions = this.source.feeds.map((feed) => feed.version(key))): string {
    return [...versions, ...this.copiedOn(key), this.declaration.summaryBasis].join();
  }

  private read(name: string): { value: Value | null; isKept: boolean } {
    if (this.reads++ % TELL_EVERY === 0) this.source.onProgress?.(this.reads - 1, Math.max(this.reads, this.feed.size));
    const { value = null, damaged = [], isVolatile } = this.declaration.read(name);
    this.damaged.push(...damaged);
    return { value, isKept: !isVolatile && damaged.length === 0 && !this.source.copied?.includes(name) };
  }

  private part(key: string): Part<Value, Summary> {
    if (!this.current.has(key) && !this.isAsSaved(key, this.versionOf(key))) this.update(key);
    this.current.add(key);
    return this.parts[key] as Part<Value, Summary>;
  }

  /** Takes the active values of a page from the head, if that is still right about the page. */
  private isAsSaved(key: string, version: string): boolean {
    const part = this.parts[key];
    const { isOutdated } = this.declaration;
    if (part?.version !== version) return false;
    if (isOutdated && part.active.some(({ value }) => isOutdated(value))) return false;
    for (const { name, value } of part.active) this.active.set(name, value);
    for (const name of part.volatile) {
      const { value } = this.read(name);
      if (value !== null) this.active.set(name, value);
    }
    return true;
  }

  private put(key: string, part: Part<Value, Summary>): void {
    this.parts[key] = part;
    this.recent[key] = part;
    this.isDirty = true;
  }

  /** Reads the records of a page whose signatures have changed. */
  private update(key: string): Page<Value> {
    const { isActive, isOutdated, summarise } = this.declaration;
    const part: Part<Value, Summary> = { version: this.versionOf(key), digest: 0, active: [], volatile: [] };
    const [old, page] = [this.loadPage(key), emptyPage<Value>()];
    const wasActive = new Map(this.parts[key]?.active.map((entry) => [entry.name, entry]));
    const add = (name: string, signature: number, value: Value | null): void => {
      page.names.push(name);
      page.signatures.push(signature);
      page.values.push(value);
    };
    const place = (name: string, own: number, signature: number): void => {
      const known = wasActive.get(name);
      const isKnown = known?.signature === signature && !isOutdated?.(known.value);
      const { value, isKept } = isKnown ? { value: known.value, isKept: true } : this.read(name);
      if (!isKept) part.volatile.push(name);
      else if (value !== null && (isKnown || isActive?.(value))) part.active.push({ name, own, signature, value });
      else {
        add(name, signature, value);
        return;
      }
      if (value !== null) this.active.set(name, value);
    };
    const copied = this.copiedOn(key);
    for (const name of copied) place(name, 0, Number.NaN);
    const { files, signatures } = this.feed.page(key);
    const belonging = this.source.feeds[1] && summing(this.source.feeds[1].page(key));
    const nameEnd = -this.feed.kind.extension.length;
    // The files and the old page are both in order, so one pass compares them.
    for (let at = 0, oldAt = 0; at < files.length; at++) {
      const name = (files[at] as string).slice(0, nameEnd);
      const signature = (signatures[at] as number) + (belonging?.(name) ?? 0);
      if (copied.length > 0 && copied.includes(name)) continue;
      while (oldAt < old.names.length && (old.names[oldAt] as string) < name) oldAt++;
      if (old.names[oldAt] === name && old.signatures[oldAt] === signature)
        add(name, signature, old.values[oldAt++] as Value);
      else place(name, signatures[at] as number, signature);
    }
    part.digest = digestOf(page);
    if (part.digest !== digestOf(old)) this.write(`page-${key}`, part.digest, page);
    part.summary = summarise?.(page.values.filter((value) => value !== null));
    this.put(key, part);
    return page;
  }
}
