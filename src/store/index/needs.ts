import { fingerprint } from '../../domain/hash';
import { firstIdOf } from '../../domain/needs/ids';
import { closedAtOf, isOverdue, isUndelivered, type NeedRow, rowOf } from '../../domain/needs/view';
import { by } from '../../domain/order';
import { projectOf } from '../../domain/projects';
import { type NewDefaults, newDefaultsOf } from '../../domain/rulings/defaults';
import { messageName } from '../../domain/rulings/news';
import { type NeedWithRulings, needStateOf } from '../../domain/rulings/state';
import { millis, WEEK } from '../../domain/time';
import { NEEDS, SEEN } from '../kinds/all';
import { basisOfProof, wordsAmong } from '../proof/proof';
import { Collection, distinct, type Unreadable } from '../records/collection';
import { idOfFile, NeedReader } from '../records/need-reader';
import type { Progress, Store } from '../store';
import { type Declaration, Index } from './index';

// The inbox's index of needs. A need that is open, or whose asker has yet to be told the outcome, is active. Defaults
// are not, as thousands may wait to be acknowledged: their rows are on the pages, and the head only counts them.

const FOR_EVER = Number.MAX_SAFE_INTEGER;

/** What the history needs to place and filter a closed need. */
export type Closing = [at: string, status: string, host: string, project: string];

interface Kept {
  closing?: Closing;
  /** Absent for a need that only the history shows. */
  row?: NeedRow;
  /** A session has yet to be told something about it. */
  hasNews?: true;
  /** Another host than the asker's took its default. */
  isForeignDefault?: true;
  /** The row was made before the need's `returnsAt`. It changes at that time, with no file changing. */
  isPutOff?: true;
}

interface Summary {
  /** The last time that one of the page's needs was closed. */
  lastClosedAt: string;
  /** The times of the defaults that the person has not looked at. */
  newDefaults: number[];
  /** The times of the defaults that their askers have not seen. */
  undelivered: number[];
  /** The ids of the defaults that were live, and by the asker's host, until when one of them is. */
  liveIds: string;
  liveUntil: Record<string, number>;
}

export interface LiveNeeds {
  /** Open needs, and those whose outcome is undelivered. */
  readonly rows: NeedRow[];
  unreadable: Unreadable[];
}

interface ReadOptions {
  /** The caller only counts. In a large store, a need that is asking is then not checked for an edit in place. */
  onlyCounts?: boolean | undefined;
  onProgress?: Progress | undefined;
  /** Folders that the caller has listed already. */
  needReader?: NeedReader;
}

/** An index with a value for each need, which is read again when the need or any of its rulings changes. */
export function indexOfNeeds<Value, PageSummary = undefined>(
  needReader: NeedReader,
  declaration: Omit<Declaration<Value, PageSummary>, 'read'> & { valueFor(found: NeedWithRulings): Value | undefined },
  onProgress?: Progress,
): Index<Value, PageSummary> {
  const { store, feeds } = needReader;
  const read = (id: string) => {
    const { found, damaged } = needReader.readAndNote(id, true);
    // A need that moved in an id collision has its rulings under the old id, and an early default counts from its deadline.
    const isVolatile = found !== undefined && (firstIdOf(found.need) !== id || found.hasEarlyDefault === true);
    return { value: found && declaration.valueFor(found), damaged, isVolatile };
  };
  const source = { feeds, copied: needReader.idsWithCopies(), onProgress };
  return new Index(source, { ...declaration, basis: `${store.host} ${basisOfProof(store)}`, read });
}

function isLive({ row, hasNews }: Kept, now: number): boolean {
  if (!row) return false;
  const isDoubted = row.unverified?.some(({ at }) => millis(at) > now - WEEK);
  return row.status === 'open' || hasNews || isDoubted || isUndelivered(row, now);
}

function isPlainDefault({ row }: Kept): boolean {
  return row?.status === 'defaulted' && !row.unverified;
}

function isBeforeReturn(row: NeedRow | undefined, now: number): boolean {
  return Boolean(row?.returnsAt) && millis(row?.returnsAt ?? '') > now;
}

function keptOf(found: NeedWithRulings, now: number): Kept {
  const row = rowOf(found, now);
  const kept: Kept = { row };
  if (row.status !== 'open') kept.closing = [closedAtOf(row), row.status, row.pane.host, projectOf(row)];
  // Nearly every need of a large store is like this, and to ask what its message is would digest it again.
  const isAllTold = row.status === 'ruled' && row.seen && !found.remarks?.length;
  if (row.pane.sessionId !== '' && !isAllTold && messageName(found, now) !== undefined) kept.hasNews = true;
  if (isBeforeReturn(row, now)) kept.isPutOff = true;
  if (row.status === 'defaulted' && needStateOf(found).inForce?.host !== row.pane.host) kept.isForeignDefault = true;
  return isLive(kept, now) || row.status === 'defaulted' ? kept : { closing: kept.closing as Closing };
}

function summaryOf(values: readonly Kept[], newDefaults: NewDefaults, now: number): Summary {
  const summary: Summary = { lastClosedAt: '', newDefaults: [], undelivered: [], liveIds: '', liveUntil: {} };
  for (const kept of values) {
    const { closing, row } = kept;
    if (closing && closing[0] > summary.lastClosedAt) summary.lastClosedAt = closing[0];
    if (!row) continue;
    const at = millis(row.ruling?.at);
    if (newDefaults.has(row)) summary.newDefaults.push(at);
    if (isUndelivered(row, now)) summary.undelivered.push(at);
    if (!isLive(kept, now)) continue;
    const { host } = row.pane;
    summary.liveIds += `${row.id} `;
    summary.liveUntil[host] = Math.max(summary.liveUntil[host] ?? 0, kept.hasNews ? FOR_EVER : at + WEEK);
  }
  return summary;
}

function inboxIndex(needReader: NeedReader, now: number, onProgress?: Progress) {
  const { store } = needReader;
  const seen = new Collection(store, SEEN).readAll();
  // Any record may move the start of the count back, but only a proven one marks a default as seen.
  const marks = [...wordsAmong(store, SEEN, seen.records).values()].flatMap(({ record, doubted }) => [
    ...(record ? [record] : []),
    ...(doubted ? [{ since: doubted.record.since, defaults: '' }] : []),
  ]);
  const newDefaults = newDefaultsOf(marks, now);
  const index = indexOfNeeds<Kept, Summary>(
    needReader,
    {
      name: 'inbox',
      valueFor: (found) => keptOf(found, now),
      isActive: (kept) => isLive(kept, now) && !isPlainDefault(kept),
      isOutdated: (kept) => Boolean(kept.isPutOff) !== isBeforeReturn(kept.row, now) || !isLive(kept, now),
      summarise: (values) => summaryOf(values, newDefaults, now),
      summaryBasis: fingerprint(marks.map(({ since, defaults }) => [since, defaults.length, defaults.slice(-100)])),
    },
    onProgress,
  );
  return { index, newDefaults, damaged: seen.damaged };
}

/** What is open now, and what is closed. The answer is the same with or without the cache. */
export class IndexedNeeds implements LiveNeeds {
  /** As `rows`, but without the defaults that `counted` tells of, which take longer to load. */
  readonly current: NeedRow[];
  readonly unreadable: Unreadable[];
  /** Some closed needs have not been looked at for too long, so one may have reopened unseen. */
  readonly isUnscanned: boolean;
  readonly index: Index<Kept, Summary>;
  private readonly newDefaults: NewDefaults;
  private defaults: Kept[] | undefined;

  constructor(
    needReader: NeedReader,
    private readonly now: number,
    { onlyCounts, onProgress }: ReadOptions,
  ) {
    const { index, newDefaults, damaged } = inboxIndex(needReader, now, onProgress);
    const isAsking = ({ row, isPutOff }: Kept): boolean => row?.status === 'open' && !row.awaitsReply && !isPutOff;
    this.index = index.refresh((kept) => !(onlyCounts && isAsking(kept)));
    this.newDefaults = newDefaults;
    this.current = rowsOf([...index.active.values()].filter((kept) => isLive(kept, now)));
    for (const row of this.current) row.overdue = isOverdue(row, now);
    this.unreadable = distinct([...index.damaged, ...needReader.strays(), ...damaged]);
    this.isUnscanned = needReader.feeds[0].isOverdue;
  }

  get rows(): NeedRow[] {
    return this.current.concat(rowsOf(this.loadDefaults().filter((kept) => isLive(kept, this.now))));
  }

  get withNews(): NeedRow[] {
    return rowsOf([...this.index.active.values(), ...this.loadDefaults()].filter(({ hasNews }) => hasNews));
  }

  get foreignDefaults(): NeedRow[] {
    return rowsOf([...this.index.active.values(), ...this.loadDefaults()].filter((kept) => kept.isForeignDefault));
  }

  /** The defaults that the person has not looked at, newest first. */
  get defaulted(): NeedRow[] {
    const rows = rowsOf([...this.index.active.values(), ...this.loadDefaults()]).filter(this.newDefaults.has);
    return rows.sort(by(closedAtOf, ({ id }) => id)).reverse();
  }

  /** The length of `defaulted`; and of the rows that `current` leaves out, how many are undelivered, and their hosts. */
  get counted(): { defaulted: number; undelivered: number; hosts: string[] } {
    const { index, newDefaults, now } = this;
    const counted = { defaulted: rowsOf([...index.active.values()]).filter(newDefaults.has).length, undelivered: 0 };
    const hosts = new Set<string>();
    for (const summary of index.keys().map((key) => index.summary(key) as Summary)) {
      for (const at of summary.newDefaults) if (at >= newDefaults.since) counted.defaulted++;
      for (const at of summary.undelivered) if (at > now - WEEK) counted.undelivered++;
      for (const [host, until] of Object.entries(summary.liveUntil)) if (until > now) hosts.add(host);
    }
    return { ...counted, hosts: [...hosts] };
  }

  isNewDefault(row: NeedRow): boolean {
    return this.newDefaults.has(row);
  }

  private loadDefaults(): Kept[] {
    const { index } = this;
    const hasSome = (summary?: Summary): boolean => Boolean(summary?.liveIds || summary?.newDefaults.length);
    const keys = index.keys().filter((key) => hasSome(index.summary(key)));
    this.defaults ??= keys.flatMap((key) => [...index.values(key).values()].filter(({ row }) => row));
    return this.defaults;
  }
}

function rowsOf(values: readonly Kept[]): NeedRow[] {
  return values.map(({ row }) => row).filter((row) => row !== undefined);
}

export function liveNeeds(store: Store, now: number, options: ReadOptions = {}): IndexedNeeds {
  return new IndexedNeeds(options.needReader ?? new NeedReader(store), now, options);
}

/** Gives the files of the needs that were live when the index was last saved. It reads no record, and the index once. */
export function watchedNeedFiles(store: Store): () => string[] {
  let files: string[] | undefined;
  return () => {
    if (files) return files;
    const { index } = inboxIndex(new NeedReader(store), Date.now());
    const defaults = index.keys().flatMap((key) => index.savedSummary(key)?.liveIds.split(' ').filter(Boolean) ?? []);
    files = [...index.savedActive(), ...defaults].sort().map((id) => id + NEEDS.extension);
    return files;
  };
}

/** As `liveNeeds`, for only the needs that these files of `needs/` and `rulings/` are about. It reads no index. */
export function liveNeedsAmong(
  store: Store,
  files: readonly string[],
  now: number,
): Pick<IndexedNeeds, 'rows' | 'withNews'> {
  const ids = new Set(files.map(idOfFile).filter(Boolean));
  const needReader = ids.size > 0 ? new NeedReader(store) : undefined;
  const live: Kept[] = [];
  for (const id of ids) {
    const found = needReader?.readAndNote(id).found;
    const kept = found && keptOf(found, now);
    if (kept && isLive(kept, now)) live.push(kept);
    for (const moved of found?.need.displaced ?? []) ids.add(moved);
  }
  return { rows: rowsOf(live), withNews: rowsOf(live.filter(({ hasNews }) => hasNews)) };
}
