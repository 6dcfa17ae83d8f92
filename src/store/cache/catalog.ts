import { NEED_ID } from '../../../schemas/need';
import { RULING_ID } from '../../../schemas/ruling';
import { MINUTE } from '../../domain/time';
import { uniqueWord } from '../../system/files/atomic-write';
import { listFolder } from '../files/read';
import { hasReliableFolderTimes } from '../files/signature';
import type { Store } from '../store';
import { readCache, writeCache } from './cache-file';
import { type Change, ChangeLog, folderState, logChange } from './change-log';
import { namesChanged } from './changed-names';
import { namesFrom, namesHolding, namesIn } from './names';
import { removeUnusedParts } from './parts';

// The names in needs/ or rulings/, from its last listing and the log of our writes since. The folder is listed again
// unless those writes, one after another, lead from its state then to its state now. So another program's file causes a
// listing, unless it came in the instant of a write of ours. For that case, only a store that `trustsLog` goes by the
// writes at all, and only for a short time.

/** Fewer names are listed as quickly as they are read from the cache. */
const FEW = 500;
const MOST_LOGGED = 1000;
/** Longer than from one `tick` to the next, which lists the folder if it has changed. */
const TRUST_LOG_MS = 2 * MINUTE;

/** The part for all names but those of records: conflict copies, placeholders, temporary files and strays. */
export const OTHER = 'other';
const NAMES_A_RECORD = {
  needs: new RegExp(`^${NEED_ID}\\.yaml$`),
  rulings: new RegExp(`^${RULING_ID}\\.yaml$`),
};
export type LargeFolder = keyof typeof NAMES_A_RECORD;

/** The day that an id, or the name of a record's file, begins with. */
export function dayOf(id: string): string {
  return id.slice(0, 'YYMMDD'.length);
}

interface Head {
  /** The folder's, from before it was listed; empty where a change might not show in it. */
  state: string;
  /** The last change in the log that the listing covers. */
  cursor: string;
  size: number;
  /** For each day and for `OTHER`, the file that holds its names. */
  parts: Record<string, string>;
}

function filesIn(changes: readonly Change[]): string[] | undefined {
  return changes.some(({ files }) => files === null) ? undefined : changes.flatMap(({ files }) => files ?? []);
}

export class Catalog {
  /** False where it goes by logged writes that no listing has confirmed. */
  isExact = true;
  /** What to give `changedSince` next time. Empty for a small folder, which is not cached. */
  cursor = '';
  size = 0;
  private head: Head | undefined;
  private log: ChangeLog | undefined;
  /** By part, the names with a "/" between them. */
  private texts = new Map<string, string>();
  private listed: string[] | undefined;
  /** The files that we wrote since the head's listing. */
  private written: string[] = [];
  /** What a listing found that the log did not have. */
  private found: Change['files'] = [];

  /** With `isWanted`, even a small folder is cached. */
  constructor(
    private readonly store: Store,
    private readonly folder: LargeFolder,
    private readonly isWanted = false,
  ) {
    const changes = this.load();
    if (!changes || !this.explains(changes)) this.list(changes);
  }

  /** The days that have a file, and `OTHER`. */
  parts(): string[] {
    const known = this.listed ? this.texts.keys() : Object.keys(this.head?.parts ?? {});
    return [...new Set([...known, ...this.written.map((file) => this.partOf(file))])].sort();
  }

  /** The files of one part; with `text`, only those whose names hold it. */
  files(part: string, text = ''): string[] {
    const all = this.textOf(part);
    return this.withWritten(text === '' ? namesIn(all) : namesHolding(all, text), part, text);
  }

  /** The records' files whose names begin with this id. */
  filesOf(id: string): string[] {
    return this.withWritten(namesFrom(this.textOf(dayOf(id)), id), dayOf(id), id);
  }

  all(): string[] {
    if (this.listed) return this.listed;
    const parts = this.parts();
    const files = ([] as string[]).concat(...parts.map((part) => this.files(part)));
    return this.listed ?? (parts.includes(OTHER) ? files.sort() : files);
  }

  /** The files that came, went or were replaced since an earlier `cursor`. Nothing where that is not known. */
  changedSince(cursor: string): string[] | undefined {
    const changes = cursor === '' ? undefined : this.log?.after(cursor);
    return changes && filesIn([...changes, { id: '', files: this.found }]);
  }

  private withWritten(found: string[], part: string, text: string): string[] {
    const written = this.written.filter((file) => file.includes(text) && this.partOf(file) === part);
    return written.length === 0 ? found : [...new Set(found.concat(written))].sort();
  }

  private get place(): string {
    return `${this.store.cache}/names/${this.folder}`;
  }

  private partOf(file: string): string {
    return NAMES_A_RECORD[this.folder].test(file) ? dayOf(file) : OTHER;
  }

  /** Gives the changes since the cached listing. */
  private load(): Change[] | undefined {
    const text = readCache(`${this.place}.head`)?.toString();
    this.head = text ? (JSON.parse(text) as Head) : undefined;
    this.log = this.head && new ChangeLog(this.store, this.folder);
    const changes = this.head && this.log?.after(this.head.cursor);
    this.cursor = changes ? (changes.at(-1)?.id ?? this.head?.cursor ?? '') : '';
    this.size = this.head?.size ?? 0;
    this.written = changes?.flatMap(({ files, write }) => (write && files) || []) ?? [];
    return changes;
  }

  private explains(changes: readonly Change[]): boolean {
    let state = this.head?.state;
    for (const [before, after, at] of changes.flatMap(({ write }) => (write ? [write] : []))) {
      if (!this.store.trustsLog || before !== state || Math.abs(Date.now() - at) > TRUST_LOG_MS) return false;
      state = after;
      this.isExact = false;
    }
    return state === folderState(this.store, this.folder).state && hasReliableFolderTimes(this.store);
  }

  private cachedText(part: string): string | undefined {
    const name = this.head?.parts[part];
    return name === undefined ? '' : readCache(`${this.place}/${name}`)?.toString();
  }

  private textOf(part: string): string {
    const text = this.texts.get(part) ?? (this.listed ? '' : this.cachedText(part));
    if (text === undefined) this.list(this.load());
    else if (!this.listed) this.texts.set(part, text);
    return this.texts.get(part) ?? '';
  }

  private list(changes: Change[] | undefined): void {
    const { store, folder, written } = this;
    const { state, isSettled } = folderState(store, folder);
    const listed = listFolder(store, folder);
    const groups = new Map<string, string[]>();
    for (const file of listed) {
      const part = this.partOf(file);
      if (!groups.get(part)?.push(file)) groups.set(part, [file]);
    }
    this.texts = new Map([...groups].map(([part, files]) => [part, files.sort().join('/')]));
    [this.listed, this.size, this.written, this.isExact] = [listed, listed.length, [], true];
    if (listed.length <= FEW && !this.head && !this.isWanted) return;
    const { parts, changed } = this.saveParts();
    const isLogged = new Set(written);
    const gone = written.filter((file) => !this.texts.get(this.partOf(file))?.includes(file));
    const found = changes && changed?.filter((file) => !isLogged.has(file)).concat(gone);
    this.found = found && found.length <= MOST_LOGGED ? found : null;
    this.saveHead({ state: isSettled && hasReliableFolderTimes(store) ? state : '', size: listed.length, parts });
  }

  /** Writes the parts that differ from the cached ones. `changed` is missing where one of those is lost. */
  private saveParts(): { parts: Head['parts']; changed: string[] | undefined } {
    const parts = { ...this.head?.parts };
    let changed: string[] | undefined = this.head && [];
    for (const part of new Set([...Object.keys(parts), ...this.texts.keys()])) {
      const [before, text] = [this.cachedText(part), this.texts.get(part) ?? ''];
      if (before === text) continue;
      changed = before === undefined ? undefined : changed?.concat(namesChanged(before, text));
      if (text === '') delete parts[part];
      else {
        parts[part] = uniqueWord();
        writeCache(`${this.place}/${parts[part]}`, () => Buffer.from(text));
      }
    }
    return { parts, changed };
  }

  private saveHead(listing: Omit<Head, 'cursor'>): void {
    const { store, folder, head: old } = this;
    const id = this.found?.length === 0 ? this.cursor : logChange(store, folder, this.found);
    // A head must not be ahead of the log, or the next reader would never hear of what was found.
    if (id === undefined) return;
    // A change that another process logged meanwhile is not in this listing, so the cursor must not pass it.
    const isNext = (): boolean => new ChangeLog(store, folder).after(this.cursor)?.[0]?.id === id;
    if (this.cursor === '' || (id !== this.cursor && isNext())) this.cursor = id;
    const head = { ...listing, cursor: id };
    const isSame = (key: keyof Head): boolean => JSON.stringify(head[key]) === JSON.stringify(old?.[key]);
    if (isSame('state') && isSame('cursor') && isSame('parts')) return;
    writeCache(`${this.place}.head`, () => Buffer.from(JSON.stringify(head)));
    removeUnusedParts(this.place, [...Object.values(head.parts), ...Object.values(old?.parts ?? {})]);
    this.log?.trim();
  }
}
