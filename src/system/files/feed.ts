import { opendirSync } from 'node:fs';
import { orNothing } from '../../domain/errors';
import { MINUTE } from '../../domain/time';
import { CachedLines } from './cache-file';
import { hasFolder, listFolder, pathOf } from './rooted-files';
import { hasReliableFolderTimes, MISSING, SIGNATURE_RANGE, signatureAt } from './signature';
import { type Cached, feedFolder, folderState, type LoggedWrite, noteWrite, startLog, writesAfter } from './write-log';

// The change feed of one folder: the name and the signature of each record's file, in pages by the start of the name.
// A page's version changes when any of its files comes, goes or changes, and that is all that an index needs to know.
//
// A small folder is listed, and its files are looked at, each time. A large one's pages are kept in the cache, and it
// learns of a change in one of four ways:
// - a write by `needs` on this machine is in the write log;
// - any other file that comes or goes changes the folder's own times, and the folder is then listed;
// - a reader asks it to `check` the files that matter now, such as the open needs;
// - every page is looked at in its turn, which finds an edit in place of any other file.

/** Up to this many files are looked at as quickly as they are read from the cache. */
const FEW = 500;
/** Up to this many are all looked at after another program's write, which may have replaced any of them. */
const SOME = 2000;
/** Up to this many, any reader looks at a page that has missed its turn, so that the store does without `tick`. */
const MANY = 5000;
/** Every page has its turn in this time, which leaves `tick` a minute to come round before the page is overdue. */
export const ROUND_MS = 9 * MINUTE;
const OVERDUE_MS = ROUND_MS + MINUTE;
/** Another program's write can hide in the instant of one of ours, so a listing follows ours within this time. */
const LIST_WITHIN_MS = 5 * MINUTE;
const MOST_PENDING = 100;

/** Where a feed's files are, and what they are called. */
export interface Naming {
  /** Empty for the top of the store. */
  folder: string;
  /** A pattern for a name without its extension. All names have one length. */
  name: string;
  extension: string;
  /** For a folder that grows large: how much of the start of a name is the key of its page. */
  pageKeyLength?: number;
  /** That key is the day on which the file was made. */
  isPagedByDay?: boolean;
}

/** Matches the name of a record's own file, and not that of a copy. */
export function ownFilePattern({ name, extension }: Naming): RegExp {
  return new RegExp(`^(?:${name})\\${extension}$`);
}

interface PageHead {
  /** The sum of its names' hashes. */
  hash: number;
  size: number;
  /** The sum of its signatures. */
  version: number;
  /** It is 0 where the files have to be looked at before `version` means anything. */
  lookedAt: number;
}

interface Head {
  /** The folder's, as of the last listing or logged write. */
  state: string;
  /** False where a later change could have left that state as it was. */
  isStable: boolean;
  /** The last line of the write log that has been taken in. */
  cursor: string;
  /** The time of the first logged write since the last listing. */
  unlistedSince?: number | undefined;
  /** After another program's write: whether a file has been found that accounts for it. */
  foreignWrite?: 'found' | 'not-found' | undefined;
  /** Files that are known to have changed, and have yet to be looked at. */
  pending: string[];
  others: string[];
  pages: Record<string, PageHead>;
}

export interface Page {
  files: string[];
  /** Empty until the files have been looked at. */
  signatures: number[];
  version: number;
}

/** A page from the cache. Most readers want little of it, so each part is decoded on first use. */
class SavedPage implements Page {
  private decoded: Partial<Page> = {};

  constructor(
    readonly lines: CachedLines,
    readonly version: number,
  ) {}

  get files(): string[] {
    this.decoded.files ??= this.lines.line<string>(1).split('/');
    return this.decoded.files;
  }

  get signatures(): number[] {
    this.decoded.signatures ??= this.lines.line<number[]>(2);
    return this.decoded.signatures;
  }
}

function pageOf(files: string[], signatures: number[]): Page {
  return { files, signatures, version: signatures.reduce((sum, each) => sum + each, 0) };
}

/** FNV-1a with a last mixing, as sums of these must differ for names that are nearly alike. */
function hashOf(name: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < name.length; at++) hash = Math.imul(hash ^ name.charCodeAt(at), 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  return hash ^ (hash >>> 13);
}

function hashOfAll(names: readonly string[]): number {
  return names.reduce((sum, name) => sum + hashOf(name), 0);
}

/** The first place in a sorted list that is not before `text`. */
function placeIn(sorted: readonly string[], text: string): number {
  let low = 0;
  for (let high = sorted.length; low < high; ) {
    const middle = (low + high) >> 1;
    if ((sorted[middle] as string) < text) low = middle + 1;
    else high = middle;
  }
  return low;
}

function signatureIn({ files, signatures }: Page, file: string): number | undefined {
  const at = placeIn(files, file);
  return files[at] === file ? signatures[at] : undefined;
}

function ageOf(time: number): number {
  return Math.abs(Date.now() - time);
}

export class Feed {
  private head: Head;
  /** All the pages of a small folder, and the one that was last used of a large one. */
  private readonly loaded = new Map<string, Page>();
  private readonly ownName: RegExp;
  private isDirty = false;
  isLarge: boolean;

  constructor(
    readonly store: Cached,
    readonly kind: Naming,
    readonly folder: string = kind.folder,
  ) {
    this.ownName = ownFilePattern(kind);
    const saved = CachedLines.read(this.cacheFile('head'))?.line<Head>(0);
    this.head = saved ?? { state: '', isStable: false, cursor: '', pending: [], others: [], pages: {} };
    this.isLarge = saved !== undefined;
    if (saved) this.catchUp();
    else this.list();
  }

  /** The files that are no record's own: conflict copies, placeholders, temporary files and strays. */
  get others(): string[] {
    return this.head.others;
  }

  get size(): number {
    return Object.values(this.head.pages).reduce((sum, { size }) => sum + size, 0);
  }

  /** Some files have not been looked at for too long, so one may have changed unseen. */
  get isOverdue(): boolean {
    return Object.values(this.head.pages).some(({ lookedAt }) => ageOf(lookedAt) > OVERDUE_MS);
  }

  /** The key of the page for a record's name, or for its file. */
  keyOf(name: string): string {
    return name.slice(0, this.kind.pageKeyLength ?? 0);
  }

  keys(): string[] {
    const { pages, pending } = this.head;
    return [...new Set([...Object.keys(pages), ...pending.map((file) => this.keyOf(file))])].sort();
  }

  /** The records' own files on one page, in order. It looks at none of them. */
  files(key: string): string[] {
    const { files } = this.load(key);
    const added = this.pendingOn(key).filter((file) => files[placeIn(files, file)] !== file);
    return added.length === 0 ? files : files.concat(added).sort();
  }

  /** The records' own files whose names begin with `start`, which is at least as long as a page's key. */
  filesFrom(start: string): string[] {
    const files = this.filesIfAny(this.keyOf(start), start);
    const first = placeIn(files, start);
    let end = first;
    while (files[end]?.startsWith(start)) end++;
    return files.slice(first, end);
  }

  /** The records' own files whose names contain `text`. */
  filesWith(text: string): string[] {
    return this.keys().flatMap((key) => this.filesIfAny(key, text).filter((file) => file.includes(text)));
  }

  /** Changes whenever a file of the page does. Call `save` afterwards, to keep what this had to find out. */
  version(key: string): number {
    const { lookedAt } = this.head.pages[key] ?? { lookedAt: Date.now() };
    const isOverdue = ageOf(lookedAt) > OVERDUE_MS && (!this.kind.isPagedByDay || this.size <= MANY);
    if (lookedAt === 0 || isOverdue) this.look(key);
    else if (this.pendingOn(key).length > 0) this.look(key, []);
    return this.head.pages[key]?.version ?? 0;
  }

  /** A page's version before the changes that are pending, and those. It is far cheaper than `version`. */
  lastVersion(key: string): { version: number; pending: { file: string; signature: number }[] } {
    const { version = 0, lookedAt } = this.head.pages[key] ?? {};
    const pending = this.pendingOn(key).map((file) => ({ file, signature: this.signatureNow(file) }));
    return { version: lookedAt === 0 ? Number.NaN : version, pending };
  }

  /** The files and signatures that `version` was last made from. */
  page(key: string): Page {
    const page = this.load(key);
    return this.isLookedAt(key, page) || page.files.length === 0 ? page : this.look(key);
  }

  /** As the file is on the disk. The feed learns nothing by it. */
  signatureNow(file: string): number {
    return signatureAt(`${this.store.root}/${this.folder}/${file}`, Date.now());
  }

  /** Looks at some files now. */
  check(names: readonly string[]): void {
    for (const [key, some] of this.byKey(names.toSorted())) {
      const page = this.page(key);
      const { files, signatures } = page;
      let at = 0;
      const changed = some.filter((file) => {
        at = files[at + 1] === file ? at + 1 : placeIn(files, file);
        return files[at] !== file || signatures[at] !== this.signatureNow(file);
      });
      const isChanged = changed.length > 0 && this.look(key, changed).version !== page.version;
      if (isChanged && this.head.foreignWrite) this.head.foreignWrite = 'found';
    }
    this.save();
  }

  /** Looks at the files whose names begin with `start`, and gives the sum of their signatures. */
  signatureFrom(start: string): number {
    const files = this.filesFrom(start);
    this.check(files);
    return files.reduce((sum, file) => sum + (signatureIn(this.page(this.keyOf(file)), file) ?? 0), 0);
  }

  /** Makes sure that no file has come or gone unseen. It is the step before silence is taken for consent. */
  confirm(): void {
    this.lookAgain(0, () => false);
  }

  /** Looks at the pages whose turn has come. The turns are spread evenly over the round. */
  takeTurns(roundMs = ROUND_MS): void {
    // The listing is a minute early, which spares the commands that somebody waits for.
    this.lookAgain(LIST_WITHIN_MS - MINUTE, (lookedAt, offset) => {
      return Math.floor(lookedAt / roundMs + offset) !== Math.floor(Date.now() / roundMs + offset);
    });
  }

  /** Looks at every file now. */
  sweep(): void {
    this.lookAgain(0, () => true);
  }

  save(): void {
    if (this.isLarge && this.isDirty) CachedLines.write(this.cacheFile('head'), this.head);
    this.isDirty = false;
  }

  private cacheFile(name: string): string {
    return `${feedFolder(this.store, this.folder)}/${name}`;
  }

  private pendingOn(key: string): string[] {
    return this.head.pending.filter((file) => file.startsWith(key));
  }

  /** As `files`, but it spares decoding a saved page on which no name has `text`. */
  private filesIfAny(key: string, text: string): string[] {
    const page = this.load(key);
    return page instanceof SavedPage && !page.lines.bytes.includes(text) ? this.pendingOn(key).sort() : this.files(key);
  }

  private addPending(files: readonly string[]): void {
    const { head, ownName } = this;
    head.pending = [...new Set(head.pending.concat(files.filter((file) => ownName.test(file))))];
  }

  /** Takes in the logged writes, and lists the folder unless they lead from its last state to its present one. */
  private catchUp(): void {
    const { store, folder, head } = this;
    // It throws for a link, which a listing would also refuse.
    hasFolder(store, folder);
    const writes = writesAfter(store, folder, head.cursor);
    const isExplained = this.follow(writes ?? []) && head.state === folderState(store, folder).state;
    const isRecent = ageOf(head.unlistedSince ?? Date.now()) <= LIST_WITHIN_MS;
    if (!writes) head.cursor = '';
    if (!isExplained) head.foreignWrite = writes?.length ? 'found' : 'not-found';
    // With the log lost, any file may have been replaced.
    if (!writes || (!isExplained && this.size <= SOME)) for (const page of Object.values(head.pages)) page.lookedAt = 0;
    if (!writes || !isExplained || !isRecent || !head.isStable || !hasReliableFolderTimes(store)) this.list();
    else if (writes.length > MOST_PENDING) this.check(head.pending);
  }

  /** Says whether each write began where the one before it ended. */
  private follow(writes: readonly LoggedWrite[]): boolean {
    const { head } = this;
    let isUnbroken = true;
    this.addPending(writes.flatMap(({ file }) => file ?? []));
    for (const { id, step } of writes) {
      head.cursor = id;
      if (!step) continue;
      const [before, after, at] = step;
      isUnbroken &&= before === head.state;
      head.state = after;
      head.unlistedSince ??= at;
    }
    return isUnbroken;
  }

  /** Lists the folder if a logged write is that old, and looks at the pages that are due. `offset` runs from 0 to 1. */
  private lookAgain(listAfterMs: number, isDue: (lookedAt: number, offset: number) => boolean): void {
    const { head } = this;
    if (head.unlistedSince && ageOf(head.unlistedSince) >= listAfterMs) this.list();
    const keys = this.keys();
    // Another program may have replaced any file, which no listing shows. But to look at a long history after each file
    // that arrives would take too long, so where a file accounts for the write, only the last two days are doubted.
    const doubted = head.foreignWrite
      ? keys.slice(head.foreignWrite === 'found' && this.kind.isPagedByDay ? -2 : 0)
      : [];
    for (const [at, key] of keys.entries())
      if (doubted.includes(key) || isDue(head.pages[key]?.lookedAt ?? 0, at / keys.length)) this.look(key);
    head.foreignWrite = undefined;
    this.save();
  }

  /**
   * The names from the last page but one on, and the hidden ones; nothing if any older page has changed. To go through
   * a large folder without keeping or sorting its names takes half the time of a listing.
   */
  private listNewest(from: string): string[] | undefined {
    const older = Object.entries(this.head.pages).filter(([key]) => key < from);
    const olderOthers = this.head.others.filter((name) => name < from && name[0] !== '.');
    let unfound = older.reduce((sum, [, { hash }]) => sum + hash, hashOfAll(olderOthers));
    const names: string[] = [];
    const folder = opendirSync(pathOf(this.store, this.folder), { bufferSize: 64 });
    try {
      for (let entry = folder.readSync(); entry; entry = folder.readSync()) {
        if (entry.name >= from || entry.name[0] === '.') names.push(entry.name);
        else unfound -= hashOf(entry.name);
      }
    } finally {
      folder.closeSync();
    }
    return unfound === 0 ? names.sort() : undefined;
  }

  private list(): void {
    const { store, folder, head, ownName } = this;
    const before = JSON.stringify(head);
    const { state, isStable } = folderState(store, folder);
    const from = this.kind.isPagedByDay && this.size > MANY ? this.keys().at(-2) : undefined;
    const newest = from ? orNothing(() => this.listNewest(from)) : undefined;
    const isListed = (name: string): boolean => !newest || name >= (from ?? '') || name[0] === '.';
    const listed = newest ?? listFolder(store, folder);
    this.isLarge ||= listed.length > FEW;
    if (this.isLarge) head.cursor ||= startLog(store, folder) ?? '';
    const groups = this.byKey(listed);
    const others = head.others.filter((name) => !isListed(name));
    let isFound = false;
    for (const key of new Set([...groups.keys(), ...Object.keys(head.pages).filter(isListed)])) {
      const names = groups.get(key) ?? [];
      const { size = 0, hash = 0 } = head.pages[key] ?? {};
      const isKnown = (files: string[]): boolean => files.length === size && hashOfAll(files) === hash;
      if (isKnown(names)) continue;
      for (const name of names) if (!ownName.test(name)) others.push(name);
      const files = names.filter((name) => ownName.test(name));
      if (isKnown(files)) continue;
      this.setFiles(key, files);
      isFound = true;
    }
    const hadOthers = new Set(head.others);
    const newOthers = others.filter((name) => !hadOthers.has(name));
    // A pointer or a sync tool's temporary file has the name of the record that is being replaced.
    const named = new RegExp(`(?:${this.kind.name})\\${this.kind.extension}`);
    const pointedTo = newOthers.flatMap((name) => named.exec(name)?.[0] ?? []);
    head.pending = [...new Set(head.pending.concat(pointedTo))].filter((file) => this.signatureNow(file) !== MISSING);
    if (head.foreignWrite && (isFound || newOthers.length > 0)) head.foreignWrite = 'found';
    Object.assign(head, { state, isStable, others, unlistedSince: undefined });
    this.isDirty ||= JSON.stringify(head) !== before;
    this.save();
  }

  /** Gives a page the files that a listing has found. Those that it had keep their signatures. */
  private setFiles(key: string, files: string[]): void {
    const old = this.head.pages[key]?.lookedAt ? this.saved(key) : undefined;
    const known = old && this.isLookedAt(key, old) ? files.map((file) => signatureIn(old, file)) : undefined;
    if (known) this.addPending(files.filter((_, at) => known[at] === undefined));
    const page = pageOf(files, known?.map((signature) => signature ?? 0) ?? []);
    this.put(key, page, this.isLarge ? hashOfAll(files) : 0, known ? (this.head.pages[key]?.lookedAt ?? 0) : 0);
  }

  /** Cuts sorted names into runs, which is far quicker than placing each name. Node sorts every listing. */
  private byKey(names: readonly string[]): Map<string, string[]> {
    const groups = new Map<string, string[]>();
    for (let start = 0, end = 0; start < names.length; start = end) {
      const key = this.keyOf(names[start] as string);
      const isWholeKey = key.length === (this.kind.pageKeyLength ?? 0);
      end = Math.max(start + 1, isWholeKey ? placeIn(names, `${key}\uffff`) : 0);
      groups.set(key, groups.get(key)?.concat(names.slice(start, end)) ?? names.slice(start, end));
    }
    return groups;
  }

  /** False also where two processes have each written one of the page and the head. */
  private isLookedAt(key: string, { version }: Page): boolean {
    const known = this.head.pages[key];
    return known !== undefined && known.lookedAt !== 0 && known.version === version;
  }

  /** Nothing where the page is lost or damaged, or has other names than the head says. */
  private saved(key: string): Page | undefined {
    const lines = CachedLines.read(this.cacheFile(`page-${key}`));
    const [hash, version = 0] = lines?.line<[number, number]>(0) ?? [];
    return lines && hash === this.head.pages[key]?.hash ? new SavedPage(lines, version) : undefined;
  }

  private load(key: string): Page {
    const { pages } = this.head;
    if (!pages[key]) return pageOf([], []);
    const page = this.loaded.get(key) ?? this.saved(key);
    if (page) return this.remember(key, page);
    // One listing mends every page that is lost.
    for (const each of Object.keys(pages)) if (each === key || !this.saved(each)) delete pages[each];
    this.list();
    return this.load(key);
  }

  private remember(key: string, page: Page): Page {
    if (this.isLarge && !this.loaded.has(key)) this.loaded.clear();
    this.loaded.set(key, page);
    return page;
  }

  private put(key: string, page: Page, hash: number, lookedAt: number): void {
    const { files, signatures, version } = this.remember(key, page);
    this.head.pages[key] = { hash, size: files.length, version, lookedAt };
    this.isDirty = true;
    if (files.length === 0) delete this.head.pages[key];
    else if (this.isLarge)
      CachedLines.write(this.cacheFile(`page-${key}`), [hash, version], files.join('/'), signatures);
  }

  /** Takes the signatures of a page's files, or of only `some` of them and the pending ones. */
  private look(key: string, some?: readonly string[]): Page {
    const [old, files] = [this.load(key), this.files(key)];
    const { head } = this;
    const added = this.pendingOn(key).filter((file) => old.files[placeIn(old.files, file)] !== file);
    const isWhole = !some || !this.isLookedAt(key, old);
    const wanted = new Set(some?.concat(this.pendingOn(key)));
    this.isDirty ||= isWhole || this.pendingOn(key).length > 0;
    head.pending = head.pending.filter((file) => !file.startsWith(key));
    const signatureOf = (file: string): number => {
      const signature = this.signatureNow(file);
      if (!Number.isNaN(signature)) return signature;
      // A file that has only just changed gets a signature that matches nothing, and is looked at again next time.
      head.pending.push(file);
      return Math.floor(Math.random() * SIGNATURE_RANGE);
    };
    const lookedAt = isWhole ? Date.now() : (head.pages[key] as PageHead).lookedAt;
    const signatures = isWhole ? files.map(signatureOf) : old.signatures.slice();
    for (const file of isWhole ? [] : [...wanted].sort()) {
      const at = placeIn(files, file);
      if (files[at] === file) signatures.splice(at, added.includes(file) ? 0 : 1, signatureOf(file));
    }
    const page = pageOf(files, signatures);
    const known = head.pages[key];
    // Another process may yet save an older head over ours. The log then tells the next reader what we have found.
    if (!some && page.version !== old.version && this.isLookedAt(key, old)) {
      const changed = files.filter((file, at) => signatures[at] !== signatureIn(old, file));
      for (const file of changed) noteWrite(this.store, `${this.folder}/${file}`);
    }
    if (known?.version === page.version && old.version === page.version) known.lookedAt = lookedAt;
    else this.put(key, page, (known?.hash ?? 0) + hashOfAll(added), lookedAt);
    return page;
  }
}
