import { CachedLines } from '../../system/files/cache-file';
import { signatureAt } from '../../system/files/signature';
import { hasUnsavedNotes } from '../../system/journal';
import { pathOf } from '../files/read';
import type { Unreadable } from '../records/collection';
import type { Progress } from '../store';
import type { Feed } from './feed';

// An index keeps one value for each record, so that a command need not read the records. It has a page for each page
// of the feed, and a small head with each page's summary and its active values. Each value is kept with the signature
// of the files that it was read from, and is read again once the feed has another. So an index never has to be locked
// or cleared: any part of it that is old, lost or damaged costs only the reading of those records.

/** Raise this when the shape or the meaning of any index's values changes. */
const VERSION = 8;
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
  /** The records' own folder, and any whose files begin with the name of the record that they belong to. */
  feeds: [Feed, ...Feed[]];
  /** The records that have a conflict copy. They are read every time. */
  copied?: readonly string[];
  onProgress?: Progress | undefined;
}

type Entry<Value> = [signature: number, value: Value | null];

/** What the head has of a page. */
interface Part<Value, Summary> {
  /** The feeds' versions of the page when this was made. */
  version: string;
  /** Ties it to the page's own file. It is 0 where the page has no values. */
  digest: number;
  summary?: Summary | undefined;
  active: [name: string, ownSignature: number, entry: Entry<Value>][];
  volatile: string[];
}

type Parts<Value, Summary> = Record<string, Part<Value, Summary>>;

function digestOf(entries: Iterable<Entry<unknown>>): number {
  let sum = 0;
  for (const [signature] of entries) sum += 2 + signature;
  return sum;
}

export class Index<Value, Summary = undefined> {
  /** The active values of the pages that have been brought up to date, and those of records that are read every time. */
  readonly active = new Map<string, Value>();
  readonly damaged: Unreadable[] = [];
  /** How many records it has had to read. */
  reads = 0;
  private readonly feed: Feed;
  private readonly parts: Parts<Value, Summary>;
  private readonly current = new Set<string>();
  private readonly lookedUp = new Map<string, { page: Map<string, Entry<Value>>; isDirty: boolean }>();
  private isDirty = false;

  constructor(
    private readonly source: Source,
    private readonly declaration: Declaration<Value, Summary>,
  ) {
    this.feed = source.feeds[0];
    const head = CachedLines.read(this.cacheFile('head'));
    this.parts = head?.line(0) === this.basis ? head.line(1) : {};
  }

  /** Of its pages, in order. */
  keys(): string[] {
    const copied = (this.source.copied ?? []).map((name) => this.feed.keyOf(name));
    return [...new Set([...this.feed.keys(), ...copied])].sort();
  }

  /** Brings every page up to date. `isChecked` can spare some active records the look at their files. */
  refresh(isChecked: (value: Value) => boolean = () => true): this {
    const { feed } = this;
    const folder = pathOf(feed.store, feed.folder);
    const now = Date.now();
    const changed: string[] = [];
    // A small folder's feed has looked at every file already.
    for (const { active } of feed.isLarge ? Object.values(this.parts) : []) {
      for (const [name, signature, [, value]] of active) {
        const file = name + feed.kind.extension;
        if (isChecked(value as Value) && signatureAt(`${folder}/${file}`, now) !== signature) changed.push(file);
      }
    }
    if (changed.length > 0) feed.check(changed);
    for (const key of this.keys()) this.part(key);
    return this.save();
  }

  summary(key: string): Summary | undefined {
    return this.part(key).summary;
  }

  /** As it was last saved, which reads no record. */
  savedSummary(key: string): Summary | undefined {
    return this.parts[key]?.summary;
  }

  /** The active records as they were last saved. */
  savedActive(): string[] {
    return Object.values(this.parts).flatMap(({ active, volatile }) => active.map(([name]) => name).concat(volatile));
  }

  /** The values of a page that are not active. It gives none where their JSON lacks one of `texts`. */
  values(key: string, texts: readonly string[] = []): [name: string, value: Value][] {
    const { digest } = this.part(key);
    if (digest === 0) return [];
    const lines = this.pageFile(key);
    const isWhole = lines?.line(1) === digest;
    if (isWhole && !texts.every((text) => lines.bytes.includes(JSON.stringify(text).slice(1, -1)))) return [];
    const entries = isWhole ? lines.line<[string, Entry<Value>][]>(2) : [...this.update(key)];
    return entries.filter(([, [, value]]) => value !== null).map(([name, [, value]]) => [name, value as Value]);
  }

  /** One record's value, as its files are now. It reads no other record. */
  lookUp(name: string): Value | undefined {
    const key = this.feed.keyOf(name);
    const signature = this.source.feeds.reduce((sum, feed) => sum + feed.check(feed.filesFrom(name)), 0);
    const kept = this.lookedUp.get(key) ?? { page: this.loadPage(key), isDirty: false };
    this.lookedUp.set(key, kept);
    const known = kept.page.get(name);
    if (known?.[0] === signature && !this.source.copied?.includes(name)) return known[1] ?? undefined;
    const { value, isKept } = this.read(name);
    kept.page.delete(name);
    if (isKept) kept.page.set(name, [signature, value]);
    kept.isDirty = true;
    return value ?? undefined;
  }

  save(): this {
    for (const feed of this.source.feeds) feed.save();
    if (this.reads > 0) this.source.onProgress?.(this.reads, this.reads);
    for (const [key, { page, isDirty }] of this.lookedUp)
      if (isDirty) this.savePage(key, new Map([...page].slice(-MOST_LOOKED_UP)));
    this.lookedUp.clear();
    if (!this.isDirty) return this;
    const parts = this.keys().flatMap((key) => (this.parts[key] ? [[key, this.parts[key]]] : []));
    this.write('head', Object.fromEntries(parts));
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

  private pageFile(key: string): CachedLines | undefined {
    const lines = CachedLines.read(this.cacheFile(`page-${key}`));
    return lines?.line(0) === this.basis ? lines : undefined;
  }

  private loadPage(key: string): Map<string, Entry<Value>> {
    return new Map(this.pageFile(key)?.line<[string, Entry<Value>][]>(2));
  }

  private savePage(key: string, page: Map<string, Entry<Value>>): void {
    this.write(`page-${key}`, digestOf(page.values()), [...page]);
  }

  private copiedOn(key: string): string[] {
    return this.source.copied?.filter((name) => name.startsWith(key)) ?? [];
  }

  private versionOf(key: string): string {
    const versions = this.source.feeds.map((feed) => feed.version(key));
    return [...versions, ...this.copiedOn(key), this.declaration.summaryBasis].join();
  }

  private read(name: string): { value: Value | null; isKept: boolean } {
    if (this.reads++ % TELL_EVERY === 0) this.source.onProgress?.(this.reads - 1, Math.max(this.reads, this.feed.size));
    const { value = null, damaged = [], isVolatile } = this.declaration.read(name);
    this.damaged.push(...damaged);
    return { value, isKept: !isVolatile && damaged.length === 0 && !this.source.copied?.includes(name) };
  }

  private part(key: string): Part<Value, Summary> {
    if (!this.current.has(key) && !this.isAsSaved(key)) this.update(key);
    this.current.add(key);
    return this.parts[key] as Part<Value, Summary>;
  }

  /** Takes the active values of a page from the head, if that is still right about the page. */
  private isAsSaved(key: string): boolean {
    const part = this.parts[key];
    const { isOutdated } = this.declaration;
    if (part?.version !== this.versionOf(key)) return false;
    if (isOutdated && part.active.some(([, , [, value]]) => isOutdated(value as Value))) return false;
    for (const [name, , [, value]] of part.active) this.active.set(name, value as Value);
    for (const name of part.volatile) {
      const { value } = this.read(name);
      if (value !== null) this.active.set(name, value);
    }
    return true;
  }

  /** By the name of each record on a page: the signature of its own file, and the sum for all its files. */
  private signaturesOn(key: string): Record<'own' | 'all', Map<string, number>> {
    const [own, all] = [new Map<string, number>(), new Map<string, number>()];
    const { files, signatures } = this.feed.page(key);
    const length = (files[0] ?? '').length - this.feed.kind.extension.length;
    for (let at = 0; at < files.length; at++) own.set((files[at] as string).slice(0, length), signatures[at] as number);
    for (const name of this.copiedOn(key)) own.set(name, own.get(name) ?? 0);
    for (const feed of this.source.feeds.slice(1)) {
      const { files, signatures } = feed.page(key);
      for (let at = 0; at < files.length; at++) {
        const name = (files[at] as string).slice(0, length);
        all.set(name, (all.get(name) ?? own.get(name) ?? 0) + (signatures[at] as number));
      }
    }
    return { own, all };
  }

  /** Reads the records of a page whose signatures have changed, and gives the page's entries. */
  private update(key: string): Map<string, Entry<Value>> {
    const { isActive, isOutdated, summarise } = this.declaration;
    const version = this.versionOf(key);
    const { own, all } = this.signaturesOn(key);
    const copied = new Set(this.copiedOn(key));
    const old = this.loadPage(key);
    const stillActive = this.parts[key]?.active.filter(([, , [, value]]) => !isOutdated?.(value as Value));
    const wasActive = new Map(stillActive?.map(([name, , entry]) => [name, entry]));
    const part: Part<Value, Summary> = { version, digest: 0, active: [], volatile: [] };
    const page = new Map<string, Entry<Value>>();
    for (const [name, ownSignature] of own) {
      const signature = all.get(name) ?? ownSignature;
      const isCurrent = (entry?: Entry<Value>): boolean => entry?.[0] === signature && !copied.has(name);
      if (isCurrent(old.get(name))) {
        page.set(name, old.get(name) as Entry<Value>);
        continue;
      }
      const known = wasActive.get(name);
      const { value, isKept } = known && isCurrent(known) ? { value: known[1], isKept: true } : this.read(name);
      const isInHead = !isKept || (value !== null && isActive?.(value));
      if (!isInHead) page.set(name, [signature, value]);
      else if (isKept) part.active.push([name, ownSignature, [signature, value]]);
      else part.volatile.push(name);
      if (isInHead && value !== null) this.active.set(name, value);
    }
    part.digest = digestOf(page.values());
    if (part.digest !== digestOf(old.values())) this.savePage(key, page);
    part.summary = summarise?.([...page.values()].map(([, value]) => value).filter((value) => value !== null));
    this.parts[key] = part;
    this.isDirty = true;
    return page;
  }
}
