import type { Need } from '../../../schemas/need';
import { fingerprint } from '../../domain/hash';
import { ID_LENGTH } from '../../domain/needs/ids';
import { indexKeys, KEY_DIGITS } from '../../domain/repeats/likeness';
import { uniqueWord } from '../../system/files/atomic-write';
import { type CacheText, readCache, readInPart } from '../cache/cache-file';
import { namesChanged } from '../cache/changed-names';
import { hasReliableFolderTimes, stateOfFile } from '../files/signature';
import { NEEDS, RULINGS } from '../kinds/needs';
import type { Collection } from '../records/collection';
import { NeedReader } from '../records/need-reader';
import type { Store } from '../store';
import { pathOfPart, writePart } from './repeat-files';

// Finds the needs that an ask may repeat without reading the rest. An entry is a key, an id and a place, all of fixed
// width. Most entries are in one sorted part that is seldom written, and the newest in a small one. The index only
// names candidates: what they say is read from the records.

const PLACE_DIGITS = 8;
const WIDTH = KEY_DIGITS + ID_LENGTH + PLACE_DIGITS;
/** `tick` merges the two parts well before a command would have to. */
const MOST_RECENT = { tick: 400, command: 2000 };

/** After more than these, the rest wait for the next `list`, `tick` or default. */
const MOST_RULINGS_READ = 50;

export interface Candidate {
  id: string;
  /** The same for all needs that were asked in one folder of one host. */
  place: string;
}

interface Recent {
  /** Begins the `entries` and `names` that this part adds to. */
  token: string;
  /** The state of needs/ when the index last had all its names. */
  folder: string;
  /** And of rulings/. A need that slipped in during an `add` is thus found once it has a ruling. */
  rulings: string;
  /** How far it has read the logs of the two folders. */
  cursors?: string[];
  files: string[];
  entries: string[];
  /** Files that could not be read, and are tried again each time. */
  unread: string[];
}

function nothingRecent(): Recent {
  return { token: '', folder: '', rulings: '', files: [], entries: [], unread: [] };
}

function entriesOf(need: Need): string[] {
  const place = fingerprint([need.pane.host, need.pane.cwd, need.checkout], PLACE_DIGITS);
  return indexKeys(need).map((key) => key + need.id + place);
}

function entryAt(sorted: CacheText, index: number): string {
  return sorted.subarray(index * WIDTH, (index + 1) * WIDTH).toString('latin1');
}

/** The first place that is not before `text`, by binary search. */
function placeOf(sorted: CacheText, text: string): number {
  let start = 0;
  for (let end = sorted.length / WIDTH; start < end; ) {
    const middle = (start + end) >> 1;
    if (entryAt(sorted, middle) < text) start = middle + 1;
    else end = middle;
  }
  return start;
}

function entriesUnder(sorted: CacheText, key: string): string[] {
  const found: string[] = [];
  for (let at = placeOf(sorted, key); entryAt(sorted, at).startsWith(key); at++) found.push(entryAt(sorted, at));
  return found;
}

/** It copies the old entries in runs, without decoding them. */
function withEntries(sorted: Buffer, entries: readonly string[]): Buffer {
  const merged = Buffer.alloc(sorted.length + entries.length * WIDTH);
  let [read, written] = [0, 0];
  for (const entry of [...new Set(entries)].sort()) {
    const place = placeOf(sorted, entry);
    if (entryAt(sorted, place) === entry) continue;
    written += sorted.copy(merged, written, read, place * WIDTH);
    written += merged.write(entry, written, 'latin1');
    read = place * WIDTH;
  }
  return merged.subarray(0, written + sorted.copy(merged, written, read));
}

export class RepeatIndex {
  /** Held only once it has been made here, as it may not have been saved. */
  private sorted: Buffer | undefined;
  private mostRecent = MOST_RECENT.command;
  private recent: Recent = nothingRecent();

  /** Only a command that writes to the store anyway passes `mayWriteStore`. */
  constructor(
    private readonly store: Store,
    private readonly mayWriteStore = false,
  ) {
    this.load();
  }

  /**
   * Reads the needs that the index has not seen, however they got here. Unless it must be `thorough`, it does not
   * list a folder that seems unchanged.
   */
  catchUp(thorough: boolean, listed?: NeedReader): this {
    const { store, recent } = this;
    const [folder, rulings] = [stateOfFile(store, NEEDS.folder), stateOfFile(store, RULINGS.folder)];
    const isSameState = folder === recent.folder && rulings === recent.rulings;
    const isUnchanged = isSameState && recent.unread.length === 0 && recent.files.length <= this.mostRecent;
    if (folder === '' || (!thorough && isUnchanged && hasReliableFolderTimes(store))) return this;
    const needReader = listed ?? new NeedReader(thorough ? { ...store, trustsLog: false } : store);
    const { needs, catalogs } = needReader;
    const folders = Object.values(catalogs);
    const cursors = folders.map(({ cursor }) => cursor);
    const names = (): string[] => folders.map((catalog) => catalog.all().join('/'));
    // A need may have been amended since it was read, so each new ruling has it read again.
    const logs = folders.map((catalog, at) => catalog.changedSince(recent.cursors?.[at] ?? ''));
    const isLost = logs.includes(undefined);
    const known = isLost ? this.body('names', recent.token)?.toString().split('\0') : [];
    const seen = new Set(known === undefined ? [] : recent.files);
    const changed = isLost
      ? names().flatMap((text, at) => namesChanged(known?.[at] ?? '', text))
      : logs.flatMap((files) => files ?? []);
    const fresh = [...changed.filter((file) => !seen.has(file)), ...recent.unread];
    if (isUnchanged && fresh.length === 0) return this;
    this.read(needs, [...new Set(fresh)]);
    // Reading a need with its rulings notes what they refuse, so that `add` knows of a no that has just arrived.
    const ruled = fresh.flatMap((file) => needReader.rulings.nameIn(file)?.slice(0, ID_LENGTH) ?? []);
    for (const id of new Set(ruled.slice(-MOST_RULINGS_READ))) needReader.readAndNote(id);
    Object.assign(recent, { folder, rulings, cursors });
    if (known === undefined || recent.files.length > this.mostRecent) {
      const sorted = recent.token === '' ? Buffer.alloc(0) : (this.sorted ?? this.body('entries', recent.token));
      if (!sorted) return this.rebuild();
      this.compact(sorted, names().join('\0'));
    }
    this.save();
    return this;
  }

  tidy(): void {
    this.mostRecent = MOST_RECENT.tick;
    this.catchUp(false);
  }

  /** Notes a need that `write` files, so that the next command need not list the folder for it. */
  file(write: () => Need): Need {
    const wasCurrent = stateOfFile(this.store, NEEDS.folder) === this.recent.folder;
    const need = write();
    if (!wasCurrent || this.recent.token === '') return need;
    this.recent.folder = stateOfFile(this.store, NEEDS.folder);
    this.recent.files.push(need.id + NEEDS.extension);
    this.recent.entries.push(...entriesOf(need));
    this.save();
    return need;
  }

  /** The needs that have never been readable, and so are under no key. */
  unreadIds(): string[] {
    return this.recent.unread.map((file) => file.slice(0, ID_LENGTH));
  }

  under(keys: readonly string[]): Candidate[] {
    const wanted = new Set(keys);
    const settled =
      this.settledUnder(wanted) ??
      this.load().catchUp(true).settledUnder(wanted) ??
      this.rebuild().settledUnder(wanted);
    return (settled ?? [])
      .concat(this.recent.entries.filter((entry) => wanted.has(entry.slice(0, KEY_DIGITS))))
      .map((entry) => ({ id: entry.slice(KEY_DIGITS, -PLACE_DIGITS), place: entry.slice(-PLACE_DIGITS) }));
  }

  /** Reads every need again, which finds those that were edited in place. */
  rebuild(): this {
    this.recent = nothingRecent();
    this.sorted = undefined;
    return this.catchUp(true);
  }

  private load(): this {
    const text = readCache(pathOfPart(this.store, 'recent'))?.toString();
    const recent = text ? (JSON.parse(text) as Recent) : undefined;
    const isWhole = recent && readInPart(pathOfPart(this.store, 'entries'), recent.token, () => true);
    this.recent = isWhole ? recent : nothingRecent();
    return this;
  }

  /** Nothing where the sorted part is damaged, or another command has replaced it. */
  private settledUnder(keys: ReadonlySet<string>): string[] | undefined {
    const { store, sorted, recent } = this;
    const search = (text: CacheText): string[] => [...keys].flatMap((key) => entriesUnder(text, key));
    if (recent.token === '' || keys.size === 0) return [];
    return sorted ? search(sorted) : readInPart(pathOfPart(store, 'entries'), recent.token, search);
  }

  private read(needs: Collection<Need>, files: string[]): void {
    const { recent } = this;
    const ids = new Set(files.flatMap((file) => needs.nameIn(file) ?? []));
    recent.files = [...new Set(recent.files.concat(files))];
    recent.unread = [];
    for (const id of ids) {
      const { record, damaged } = needs.read(id);
      if (!record && damaged.length > 0) recent.unread.push(id + NEEDS.extension);
      if (!record) continue;
      recent.entries.push(...entriesOf(record));
      // After an id collision, a name that was seen before may hold another need.
      for (const other of [record.firstId ?? id, ...(record.displaced ?? [])]) ids.add(other);
    }
  }

  private compact(sorted: Buffer, names: string): void {
    this.sorted = withEntries(sorted, this.recent.entries);
    const token = `${uniqueWord()}\n`;
    writePart(this.store, 'entries', token + this.sorted.toString('latin1'), this.mayWriteStore);
    writePart(this.store, 'names', token + names, this.mayWriteStore);
    this.recent = { ...this.recent, token, files: [], entries: [] };
  }

  private body(part: 'entries' | 'names', token: string): Buffer | undefined {
    const bytes = token === '' ? undefined : readCache(pathOfPart(this.store, part));
    return bytes?.toString('latin1', 0, token.length) === token ? bytes.subarray(token.length) : undefined;
  }

  private save(): void {
    writePart(this.store, 'recent', JSON.stringify(this.recent), this.mayWriteStore);
  }
}
