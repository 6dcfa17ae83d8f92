import { fingerprint } from '../../domain/hash';
import { MINUTE } from '../../domain/time';
import { readCache, writeCache } from '../cache/cache-file';
import { type Catalog, dayOf, OTHER } from '../cache/catalog';
import { ChangeLog, folderState, logChange } from '../cache/change-log';
import { namesOf, snapshotFolder } from '../cache/folder-snapshot';
import { catalogOf } from '../cache/listing';
import { hasFolder, listFolder, within } from '../files/read';
import { hasReliableFolderTimes } from '../files/signature';
import type { Index } from '../index/index-file';
import type { Folder } from '../kinds/all';
import { NEEDS, RULINGS } from '../kinds/needs';
import type { Progress } from '../progress';
import { Collection } from '../records/collection';
import type { Store } from '../store';
import { digestOf, loadPage, type Page, revisedPage, savePage } from './hashes';

// The hash of every record in one folder, kept in our cache, also for a folder peer. needs/ and rulings/ have a page for
// each day, and any other folder has one. A page's files are looked at only where there is cause, or its turn has come.

/** Up to this many files are all looked at each time. */
const FEW = 1000;
const NEWEST_RULINGS = 500;
/** Every page has its turn in this time, which leaves `tick` a minute to come round within ten. */
const ROUND_MS = 9 * MINUTE;
const WHOLE = 'all';

export type Entry = [file: string, hash: number];

/** What the need index knows: which needs are open, and when its own scan of this store looked at each day. */
export type Hints = () => Pick<Index, 'live' | 'scans'>;

interface Summary {
  digest: number;
  size: number;
  lookedAt: number;
  /** See `signOf`. It is empty where the page has to be looked at again. */
  sign: string;
}

/** All that is read of a folder where nothing has changed. */
interface Head {
  /** The folder's, from before it was looked at; empty where a change might not show in it. */
  state: string;
  cursor: string;
  /** The files that are no record's own, such as conflict copies. */
  others: string[];
  pages: Record<string, Summary>;
}

const NO_HEAD: Head = { state: '', cursor: '', others: [], pages: {} };

/** FNV-1a, without its weak low bits. */
export function scatter(text: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash >>> 8;
}

/** The turns are spread over the round, so that each sync bears its share. */
function hasTurn(part: string, since: number): boolean {
  const round = (time: number): number => Math.floor((time + scatter(part) * 997) / ROUND_MS);
  return round(since) !== round(Date.now());
}

export class Ledger {
  readonly pages: Record<string, Summary> = {};
  /** The folder for a merge. It knows the conflict copies and the strays, and reads any record by its name. */
  readonly collection: Collection<object>;
  private readonly cache: string;
  private readonly catalog: Catalog | undefined;
  private listed: string[] | undefined;
  /** Files whose content is new to the ledger, though their names are not. */
  private readonly altered: string[] = [];
  private looked = 0;

  constructor(
    private readonly store: Store,
    private readonly place: Folder,
    private readonly hints: Hints,
    private readonly onProgress?: Progress,
  ) {
    const { kind, folder } = place;
    this.cache = `${store.cache}/ledger/${fingerprint(folder)}`;
    const stored = readCache(this.cache)?.toString();
    const old: Head = stored ? JSON.parse(stored) : NO_HEAD;
    // It throws for a link, and for a store that may not be read.
    hasFolder(store, folder);
    const { state, isSettled } = folderState(store, folder);
    // A default may follow this sync, so a peer's rulings are never taken on the word of the log.
    this.catalog = catalogOf({ ...store, trustsLog: store.trustsLog || kind === NEEDS }, folder);
    const isSame = state === old.state && (old.pages[WHOLE]?.size ?? 0) > FEW && hasReliableFolderTimes(store);
    const others = this.catalog?.files(OTHER) ?? (isSame ? old.others : this.list(false));
    this.collection = new Collection(store, kind, folder, others);
    if (this.catalog) this.reviseDays(this.catalog, old, state);
    else this.revise(WHOLE, old.pages[WHOLE], !isSame, WHOLE);
    if (this.looked > 0) onProgress?.(this.looked, this.looked);
    const head: Head = { state: isSettled ? state : '', cursor: this.catalog?.cursor ?? '', others, pages: this.pages };
    const size = this.catalog?.size ?? this.pages[WHOLE]?.size ?? 0;
    const text = JSON.stringify(size > FEW ? head : NO_HEAD);
    if (text !== JSON.stringify(old)) writeCache(this.cache, () => Buffer.from(text));
  }

  /** The records of one page, by their paths in the store. */
  entries(part: string): Entry[] {
    const digest = this.pages[part]?.digest;
    if (!digest) return [];
    const cached = loadPage(`${this.cache}-${part}`);
    // The page may be lost, or another sync may have replaced it.
    const page = digestOf(cached.hashes) === digest ? cached : this.look(part);
    const all = namesOf(page).map((name, at): Entry => [within(this.place.folder, name), page.hashes[at] as number]);
    return all.filter(([, hash]) => hash !== 0);
  }

  private list(areOwn: boolean): string[] {
    const { kind, folder } = this.place;
    this.listed ??= listFolder(this.store, folder);
    const collection = new Collection(this.store, kind, folder, []);
    return this.listed.filter((file) => collection.isOwn(file) === areOwn);
  }

  /** Whether our own logged writes lead from the folder's old state to this one. */
  private isExplained(old: Head, state: string): boolean {
    let reached = old.state;
    for (const { write } of new ChangeLog(this.store, this.place.folder).after(old.cursor) ?? []) {
      if (write && write[0] === reached) reached = write[1];
    }
    return old.state !== '' && reached === state;
  }

  private reviseDays(catalog: Catalog, old: Head, state: string): void {
    const { kind, folder } = this.place;
    const days = catalog.parts().filter((part) => part !== OTHER);
    const logged = catalog.size > FEW ? catalog.changedSince(old.cursor) : undefined;
    const changed = new Set(logged?.map(dayOf));
    // Another program may have replaced any need under its name. A ruling is never replaced.
    const doubtsAll = !logged || (kind === NEEDS && !this.isExplained(old, state));
    const { live, scans } = catalog.size > FEW ? this.hints() : { live: [], scans: {} };
    const open = kind === NEEDS ? live.map(({ row }) => row.id + kind.extension) : [];
    for (const day of days) {
      const isNewest = kind === RULINGS && day === days.at(-1);
      const watched = isNewest ? catalog.files(day).slice(-NEWEST_RULINGS) : open.filter((id) => id.startsWith(day));
      const scanned = scans[day];
      const sign = this.signOf(watched, scanned?.snapshot);
      const isScanned = scanned && Math.abs(Date.now() - scanned.at) < ROUND_MS;
      this.revise(day, old.pages[day], doubtsAll || changed.has(day), sign, isScanned);
    }
    // The need index then reopens them at once.
    const news = this.altered.filter((file) => !logged?.includes(file));
    if (news.length > 0 && catalog.cursor !== '') logChange(this.store, folder, news.length > FEW ? null : news);
  }

  /** It changes when one of the watched files does, or the index's scan has found a change in this day. */
  private signOf(watched: string[], snapshot = ''): string {
    const { signatures } = snapshotFolder(this.store, this.place.folder, watched);
    return signatures.includes(Number.NaN) ? '' : `${snapshot}/${scatter(signatures.join())}`;
  }

  private revise(part: string, old: Summary | undefined, isDoubted: boolean, sign: string, isScanned = false): void {
    if (old && !isDoubted && sign !== '' && sign === old.sign && (isScanned || !hasTurn(part, old.lookedAt))) {
      this.pages[part] = old;
      return;
    }
    const lookedAt = Date.now();
    const { hashes, signatures } = this.look(part);
    const isSettled = !signatures.includes(Number.NaN);
    this.pages[part] = { digest: digestOf(hashes), size: hashes.length, lookedAt, sign: isSettled ? sign : '' };
  }

  private look(part: string): Page {
    const { store, place, catalog } = this;
    const cacheFile = `${this.cache}-${part}`;
    const names = catalog?.files(part) ?? this.list(true);
    const old = loadPage(cacheFile);
    const tell = (): void => this.onProgress?.(this.looked, Math.max(this.looked + 1, catalog?.size ?? names.length));
    let read = 0;
    const page = revisedPage(
      store,
      place.folder,
      old,
      snapshotFolder(store, place.folder, names),
      (name, isAltered) => {
        if (isAltered) this.altered.push(name);
        if (++read % 256 === 0) tell();
      },
    );
    if (page !== old) savePage(cacheFile, page);
    this.looked += names.length;
    if (this.looked > FEW) tell();
    return page;
  }
}
