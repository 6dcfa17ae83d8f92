import { NEED_ID } from '../../../schemas/need';
import { NeedsError } from '../../domain/errors';
import { type NewDefaults, newDefaultsOf } from '../../domain/history/new-defaults';
import { closedAtOf, isOverdue, isPastDeadline, isUndelivered, type NeedRow, rowOf } from '../../domain/needs/view';
import { by } from '../../domain/order';
import { messageName } from '../../domain/rulings/news';
import type { NeedWithRulings } from '../../domain/rulings/state';
import { MINUTE, millis, SECOND } from '../../domain/time';
import { uniqueWord } from '../../system/atomic-write';
import { readCache, writeCache } from '../cache/cache-file';
import { changedBetween, EMPTY_SNAPSHOT, loadSnapshots, saveSnapshots } from '../cache/folder-snapshot';
import { hasReliableFolderTimes, signatureAt, signatureOf } from '../files/signature';
import { SEEN } from '../kinds/seen';
import { counting, type Progress } from '../progress';
import { Collection, distinct, type Unreadable } from '../records/collection';
import { NeedReader } from '../records/need-reader';
import type { Store } from '../store';
import { namesChanged } from './changed-names';
import { closedLineOf, closedLines, compacted } from './closed-needs';
import { type Closed, type Entry, type Index, NO_INDEX, readIndex, snapshotFile, writeIndex } from './index-file';

// Rulings never change, so a ruling's file name says whether the index knows it. A closed need that was edited in
// place is found only by a full scan, which compares the signature of every file.

/** Up to this many needs, a full scan takes a few milliseconds, and every read makes one. */
const FEW_NEEDS = 500;
const SCAN_EVERY_MS = 10 * MINUTE;
/** With nothing open, a reopened need would be the only ask, and missing it would mean a false "all clear". */
const SCAN_WHEN_CALM_MS = 10 * SECOND;

export interface LiveNeeds {
  /** Open needs, and those whose outcome is undelivered. */
  rows: NeedRow[];
  unreadable: Unreadable[];
}

export interface ScanOptions {
  fullScan?: boolean;
  /** A need to read again, whatever the index says of it. */
  alsoRead?: string;
  onProgress?: Progress | undefined;
  /** Folders that the caller has listed already. */
  needReader?: NeedReader;
}

/** What the index is being brought up to. */
interface Moment {
  now: number;
  newDefaults: NewDefaults;
}

/** What a reading of needs changes. */
interface Kept {
  live: Map<string, Entry>;
  closed: Closed['recent'];
}

/** The files that differ from the last snapshot, and the token of the one that replaces it. */
function changedFiles({ store, needs, rulings }: NeedReader, token: string): { files: string[]; token: string } {
  const file = snapshotFile(store);
  const kept = loadSnapshots<string>(file);
  const snapshots = [needs.snapshot(), rulings.snapshot()];
  const files = snapshots.flatMap((snapshot, at) =>
    changedBetween((kept?.note === token && kept.snapshots[at]) || EMPTY_SNAPSHOT, snapshot),
  );
  if (files.length === 0) return { files, token };
  const note = uniqueWord();
  saveSnapshots(file, { note, snapshots });
  return { files, token: note };
}

/** A copy, as a slice of a string keeps the whole file in memory. */
function detached(row: NeedRow): NeedRow {
  return JSON.parse(JSON.stringify(row));
}

function isLive({ row, hasNews }: Entry, now: number): boolean {
  return row.status === 'open' || hasNews || isUndelivered(row, now);
}

function isKept(entry: Entry, { now, newDefaults }: Moment): boolean {
  return isLive(entry, now) || newDefaults.has(entry.row);
}

function entryOf(found: NeedWithRulings, signature: number, now: number): Entry {
  const hasNews = found.need.pane.sessionId !== '' && messageName(found, now) !== undefined;
  return { signature, row: rowOf(found, now), ...(hasNews && { hasNews }), hasEarlyDefault: found.hasEarlyDefault };
}

/** Reads the given ids again, and the needs that moved away from them in an id collision, whose rulings keep the old id. */
function reread(
  needReader: NeedReader,
  ids: Set<string>,
  { live, closed }: Kept,
  moment: Moment,
  onProgress?: Progress,
): Unreadable[] {
  const unreadable: Unreadable[] = [];
  for (const id of counting(ids, onProgress)) {
    const signature = signatureOf(needReader.store, needReader.needs.fileOf(id));
    const { found, damaged } = needReader.read(id);
    const entry = found && entryOf(found, signature, moment.now);
    closed[id] = found && entry ? closedLineOf(found, entry.row) : '';
    if (entry && isKept(entry, moment)) live.set(id, { ...entry, row: detached(entry.row) });
    else live.delete(id);
    for (const moved of found?.need.displaced ?? []) ids.add(moved);
    unreadable.push(...distinct(damaged));
  }
  return unreadable;
}

const AN_ID = new RegExp(NEED_ID);

function idOfFile(file: string): string {
  return AN_ID.exec(file)?.[0] ?? '';
}

interface Current {
  index: Index;
  damaged: Unreadable[];
}

/** Lists the folders, and reads every need that may have changed. */
function refreshed(
  needReader: NeedReader,
  old: Index,
  stale: string[],
  moment: Moment,
  options: ScanOptions,
): Current & { isNew: boolean } {
  const { needs, rulings } = needReader;
  const collections = [needs, rulings];
  const [before, names] = [old.names(), collections.map(({ files }) => files.join('/'))];
  const renamed = names.map((text, at) => namesChanged(before[at] ?? '', text));
  const scan =
    options.fullScan || old === NO_INDEX
      ? changedFiles(needReader, old.snapshotToken)
      : { files: [], token: old.snapshotToken };
  // A listing is not worth caching while files come and go: it would soon be out of date.
  if (scan.files.length > 0 || options.fullScan || renamed.flat().length === 0)
    for (const collection of collections) collection.remember();
  const copied = needs.namesWithCopies();
  const changed = renamed.flat().concat(scan.files).map(idOfFile);
  const ids = new Set(changed.filter((id) => needs.nameIn(`${id}.yaml`) === id).concat(stale, old.alwaysRead, copied));
  const live = new Map<string, Entry>();
  for (const entry of old.live) live.set(entry.row.id, entry);
  const closed = { ...old.closed.recent };
  const damaged = reread(needReader, ids, { live, closed }, moment, options.onProgress);
  const mayHaveNewStrays = collections.some((collection, at) =>
    renamed[at]?.some((file) => collection.nameIn(file) === undefined),
  );
  const index = {
    live: [...live.values()],
    closed: compacted(needReader.store, { token: old.closed.token, recent: closed }),
    defaultsSince: moment.newDefaults.since,
    alwaysRead: [...new Set([...copied, ...damaged.map(({ file }) => idOfFile(file))])],
    strays: mayHaveNewStrays ? distinct(collections.flatMap((collection) => collection.strays())) : old.strays,
    folders: collections.map(({ listing }) => listing.signature),
    names: () => names,
    size: needs.files.length,
    snapshotToken: scan.token,
  };
  const outline = ({ alwaysRead, folders, closed }: Index): string =>
    JSON.stringify([alwaysRead, folders, closed.token]);
  return { index, damaged, isNew: stale.length + changed.length > 0 || outline(index) !== outline(old) };
}

function staleIn(store: Store, { live }: Index, moment: Moment): string[] {
  const clock = Date.now();
  const isStale = (entry: Entry): boolean =>
    entry.signature !== signatureAt(`${store.root}/needs/${entry.row.id}.yaml`, clock) ||
    !isKept(entry, moment) ||
    (entry.hasEarlyDefault === true && isPastDeadline(entry.row, clock));
  return live.filter(isStale).map(({ row }) => row.id);
}

/** No file has come or gone, and none has to be read each time. */
function hasSameNames(store: Store, { folders, alwaysRead }: Index): boolean {
  const isSame = (folder: string, at: number): boolean => signatureOf(store, folder) === folders[at];
  return alwaysRead.length === 0 && ['needs', 'rulings'].every(isSame) && hasReliableFolderTimes(store);
}

function isScanDue(store: Store, { live, size }: Index): boolean {
  if (size <= FEW_NEEDS) return true;
  const age = Math.abs(Date.now() - Number(readCache(`${store.cache}/scanned`)?.toString() ?? 0));
  return age > (live.some(({ row }) => row.status === 'open') ? SCAN_EVERY_MS : SCAN_WHEN_CALM_MS);
}

function current(store: Store, moment: Moment, asked: ScanOptions, stored: Index): Current {
  // Another host may turn out to have counted defaults for longer.
  const old = moment.newDefaults.since < stored.defaultsSince ? NO_INDEX : stored;
  const options = { ...asked, fullScan: asked.fullScan || isScanDue(store, old) };
  const stale = [...staleIn(store, old, moment), ...(asked.alsoRead ? [asked.alsoRead] : [])];
  if (!options.fullScan && stale.length === 0 && hasSameNames(store, old)) return { index: old, damaged: [] };
  const next = refreshed(options.needReader ?? new NeedReader(store), old, stale, moment, options);
  if (next.isNew) writeIndex(store, next.index);
  if (options.fullScan && next.index.size > FEW_NEEDS)
    writeCache(`${store.cache}/scanned`, () => Buffer.from(String(Date.now())));
  return next;
}

interface Indexed extends LiveNeeds {
  withNews: NeedRow[];
  /** The defaults that the person has not looked at, newest first. */
  defaulted: NeedRow[];
  closed: Closed;
}

/** What is open now. The answer is the same with or without the index. */
export function liveNeeds(store: Store, now: number, options: ScanOptions = {}, stored = readIndex(store)): Indexed {
  const seen = new Collection(store, SEEN).readAll();
  const newDefaults = newDefaultsOf([...seen.records.values()], now);
  const { index, damaged } = current(store, { now, newDefaults }, options, stored);
  const rows = index.live.filter((entry) => isLive(entry, now)).map(({ row }) => row);
  const defaulted = index.live
    .map(({ row }) => row)
    .filter(newDefaults.has)
    .sort(by(closedAtOf, ({ id }) => id))
    .reverse();
  for (const row of rows) {
    row.overdue = isOverdue(row, now);
    if (millis(row.snoozedUntil ?? '') <= now) row.snoozedUntil = null;
  }
  const withNews = index.live.filter(({ hasNews }) => hasNews).map(({ row }) => row);
  const unreadable = distinct([...damaged, ...index.strays, ...seen.damaged]);
  return { rows, withNews, defaulted, closed: index.closed, unreadable };
}

/** As `liveNeeds`, with a line for each closed need, newest first. */
export function closedNeeds(store: Store, now: number, options: ScanOptions): Indexed & { lines: Iterable<string> } {
  for (const stored of [readIndex(store), NO_INDEX]) {
    const indexed = liveNeeds(store, now, options, stored);
    const lines = closedLines(store, indexed.closed);
    if (lines) return { ...indexed, lines };
  }
  throw new NeedsError('fault', 'Another command replaced the cache while it was read.', 'Run the command again.');
}

/** As `liveNeeds`, for only the needs that these files of `needs/` and `rulings/` are about. It reads no index. */
export function liveNeedsAmong(
  store: Store,
  files: readonly string[],
  now: number,
): Record<'rows' | 'withNews', NeedRow[]> {
  const live = new Map<string, Entry>();
  const ids = new Set(files.map(idOfFile).filter(Boolean));
  if (ids.size > 0)
    reread(new NeedReader(store), ids, { live, closed: {} }, { now, newDefaults: newDefaultsOf([], now) });
  const entries = [...live.values()].filter((entry) => isLive(entry, now));
  return { rows: entries.map(({ row }) => row), withNews: entries.flatMap(({ row, hasNews }) => (hasNews ? row : [])) };
}

/** Every need, closed ones too, read from the files. */
export function everyRow(
  store: Store,
  now: number,
  keep: (row: NeedRow, found: NeedWithRulings) => boolean,
  onProgress?: Progress,
): LiveNeeds {
  const needReader = new NeedReader(store);
  const rows: NeedRow[] = [];
  const unreadable: Unreadable[] = [...needReader.needs.strays(), ...needReader.rulings.strays()];
  for (const id of counting(needReader.needs.names(), onProgress)) {
    const { found, damaged } = needReader.read(id);
    const row = found && rowOf(found, now);
    if (found && row && keep(row, found)) rows.push(detached(row));
    unreadable.push(...distinct(damaged));
  }
  return { rows, unreadable: distinct(unreadable) };
}
