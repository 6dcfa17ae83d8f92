import { NEED_ID } from '../../../schemas/need';
import { NeedsError } from '../../domain/errors';
import { closedAtOf, isOverdue, isPastDeadline, isUndelivered, type NeedRow, rowOf } from '../../domain/needs/view';
import { by } from '../../domain/order';
import { type NewDefaults, newDefaultsOf } from '../../domain/rulings/defaults';
import { messageName } from '../../domain/rulings/news';
import type { NeedWithRulings } from '../../domain/rulings/state';
import { millis, WEEK } from '../../domain/time';
import { dayOf } from '../cache/catalog';
import { signatureAt, signatureOf } from '../files/signature';
import { SEEN } from '../kinds/seen';
import { counting, type Progress } from '../progress';
import { basisOfProof, wordsAmong } from '../proof/proof';
import { Collection, distinct, type Unreadable } from '../records/collection';
import { NeedReader } from '../records/need-reader';
import type { Store } from '../store';
import { closedLineOf, closedLines, compacted } from './closed-needs';
import { type Closed, type Entry, type Index, NO_INDEX, readIndex, writeIndex } from './index-file';
import { isScanDue, isScanOverdue, removeUnusedSnapshots, scan, withLogged } from './scan';

// The index is brought up to date by reading again the needs that the catalogs' logs name, those with a row whose file
// has changed, and those that a scan finds. A small store has no logs, and every read scans all of it.

export interface LiveNeeds {
  /** Open needs, and those whose outcome is undelivered. */
  rows: NeedRow[];
  unreadable: Unreadable[];
}

export interface ScanOptions {
  fullScan?: boolean;
  /** Scans one minute's share of the files. */
  rollingScan?: boolean;
  /** The caller only counts. In a large store, a need that is asking is then not checked for an edit in place. */
  onlyCounts?: boolean | undefined;
  onProgress?: Progress | undefined;
  /** Folders that the caller has listed already. */
  needReader?: NeedReader;
}

/** What the index is being brought up to. */
interface Moment {
  now: number;
  newDefaults: NewDefaults;
  basis?: string;
}

/** What a reading of needs changes. */
interface Kept {
  live: Map<string, Entry>;
  closed: Closed['recent'];
}

/** A copy, as a slice of a string keeps the whole file in memory. */
function detached(row: NeedRow): NeedRow {
  return JSON.parse(JSON.stringify(row));
}

function isLive({ row, hasNews }: Entry, now: number): boolean {
  const isDoubted = row.unverified?.some(({ at }) => millis(at) > now - WEEK);
  return row.status === 'open' || hasNews || isDoubted || isUndelivered(row, now);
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
    const { found, damaged } = needReader.readAndNote(id);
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

export function idOfFile(file: string): string {
  return AN_ID.exec(file)?.[0] ?? '';
}

interface Current {
  index: Index;
  damaged: Unreadable[];
}

function isAsking({ status, awaitsReply, snoozedUntil }: NeedRow, now: number): boolean {
  return status === 'open' && !awaitsReply && !(millis(snoozedUntil ?? '') > now);
}

function staleIn(store: Store, { live }: Index, moment: Moment, skipsAsking = false): string[] {
  const clock = Date.now();
  const isStale = (entry: Entry): boolean =>
    (!(skipsAsking && isAsking(entry.row, moment.now)) &&
      entry.signature !== signatureAt(`${store.root}/needs/${entry.row.id}.yaml`, clock)) ||
    !isKept(entry, moment) ||
    (entry.hasEarlyDefault === true && isPastDeadline(entry.row, clock));
  return live.filter(isStale).map(({ row }) => row.id);
}

function isCalm({ live }: Index, now: number): boolean {
  return !live.some(({ row }) => isAsking(row, now));
}

/** The files to read again, from the logs and from whatever scan is called for. */
function changedFiles(
  needReader: NeedReader,
  old: Index,
  { now }: Moment,
  options: ScanOptions,
): Pick<Index, 'cursors' | 'scans'> & { files: string[] } {
  const catalogs = Object.values(needReader.catalogs);
  const cursors = catalogs.map(({ cursor }) => cursor);
  const logs = catalogs.map((catalog, at) => catalog.changedSince(old.cursors[at] ?? ''));
  const isLost = logs.includes(undefined);
  const logged = logs.flatMap((files) => files ?? []);
  const days = [...new Set(logged.map((file) => dayOf(idOfFile(file))))].filter(Boolean);
  const scans = days.length > 0 ? withLogged(old.scans, days) : old.scans;
  const isFull = isLost || options.fullScan || isScanDue(needReader, scans, isCalm(old, now));
  if (!isFull && !options.rollingScan) return { files: logged, cursors, scans };
  const scanned = scan(needReader, scans, isFull ? 'all' : 'share', isLost);
  return { files: logged.concat(scanned.files), cursors, scans: scanned.scans };
}

function refreshed(needReader: NeedReader, old: Index, moment: Moment, options: ScanOptions): Current {
  const { store } = needReader;
  const { files, cursors, scans } = changedFiles(needReader, old, moment, options);
  const copied = needReader.needs.namesWithCopies();
  const changed = files
    .map(idOfFile)
    .filter(Boolean)
    .concat(staleIn(store, old, moment, options.onlyCounts && cursors[0] !== ''));
  const ids = new Set(changed.concat(old.alwaysRead, copied));
  // A small store is scanned at every read, so the time of that is not worth a write.
  const isMoved = cursors.join() !== old.cursors.join() || (scans !== old.scans && cursors[0] !== '');
  if (ids.size + files.length === 0 && !isMoved) return { index: { ...old, scans }, damaged: needReader.strays() };
  const live = new Map<string, Entry>();
  for (const entry of old.live) live.set(entry.row.id, entry);
  const closed = { ...old.closed.recent };
  const damaged = reread(needReader, ids, { live, closed }, moment, options.onProgress);
  const index = {
    live: [...live.values()],
    closed: compacted(store, { token: old.closed.token, recent: closed }, options.rollingScan ? 'tick' : 'command'),
    defaultsSince: moment.newDefaults.since,
    alwaysRead: [...new Set([...copied, ...damaged.map(({ file }) => idOfFile(file))])],
    cursors,
    scans,
    basis: moment.basis ?? '',
  };
  const outline = ({ alwaysRead, closed }: Index): string => JSON.stringify([alwaysRead, closed.token]);
  if (isMoved || changed.length + files.length > 0 || outline(index) !== outline(old)) {
    writeIndex(store, index);
    removeUnusedSnapshots(store, scans, old.scans);
  }
  return { index, damaged: [...damaged, ...needReader.strays()] };
}

function current(store: Store, moment: Moment, options: ScanOptions, stored: Index): Current {
  // Another host may turn out to have counted defaults for longer.
  const old = moment.newDefaults.since < stored.defaultsSince || moment.basis !== stored.basis ? NO_INDEX : stored;
  const trustsLog = !options.fullScan && !options.rollingScan;
  const needReader = options.needReader ?? new NeedReader({ ...store, trustsLog });
  const next = refreshed(needReader, old, moment, options);
  // "Nothing needs you" is never said on the word of the log alone.
  if (needReader.isExact || !isCalm(next.index, moment.now)) return next;
  return refreshed(new NeedReader({ ...store, trustsLog: false }), next.index, moment, options);
}

interface Indexed extends LiveNeeds {
  withNews: NeedRow[];
  /** The defaults that the person has not looked at, newest first. */
  defaulted: NeedRow[];
  closed: Closed;
  /** Some closed needs have not been looked at for too long, so one may have reopened unseen. */
  isUnscanned: boolean;
}

/** What is open now. The answer is the same with or without the index. */
export function liveNeeds(store: Store, now: number, options: ScanOptions = {}, stored = readIndex(store)): Indexed {
  const seen = new Collection(store, SEEN).readAll();
  // Any record may move the start of the count back, but only a proven one marks a default as seen.
  const marks = [...wordsAmong(store, SEEN, seen.records).values()].flatMap(({ record, doubted }) => [
    ...(record ? [record] : []),
    ...(doubted ? [{ since: doubted.record.since, defaults: '' }] : []),
  ]);
  const newDefaults = newDefaultsOf(marks, now);
  const { index, damaged } = current(store, { now, newDefaults, basis: basisOfProof(store) }, options, stored);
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
  const unreadable = distinct([...damaged, ...seen.damaged]);
  return { rows, withNews, defaulted, closed: index.closed, unreadable, isUnscanned: isScanOverdue(index.scans) };
}

/** As `liveNeeds`, with a line for each closed need, newest first. */
export function closedNeeds(store: Store, now: number, options: ScanOptions): Indexed & { lines: Iterable<string> } {
  const indexed = liveNeeds(store, now, options);
  // The file may be replaced while it is read, or be damaged. Then the lines go on from a newer index, or a new one.
  const sources = [() => indexed, () => liveNeeds(store, now, options), () => liveNeeds(store, now, options, NO_INDEX)];
  function* lines(): Generator<string> {
    let last: string | undefined;
    for (const source of sources) {
      let isWhole = true;
      for (const line of closedLines(store, source().closed)) {
        if (line === undefined) isWhole = false;
        else if (last === undefined || line < last) {
          last = line;
          yield line;
        }
      }
      if (isWhole) return;
    }
    throw new NeedsError('fault', 'Another command replaced the cache while it was read.', 'Run the command again.');
  }
  return { ...indexed, lines: lines() };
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
    reread(
      new NeedReader({ ...store, trustsLog: true }),
      ids,
      { live, closed: {} },
      { now, newDefaults: newDefaultsOf([], now) },
    );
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
  const unreadable: Unreadable[] = needReader.strays();
  for (const id of counting(needReader.listed().needs.names(), onProgress)) {
    const { found, damaged } = needReader.read(id);
    const row = found && rowOf(found, now);
    if (found && row && keep(row, found)) rows.push(detached(row));
    unreadable.push(...distinct(damaged));
  }
  return { rows, unreadable: distinct(unreadable) };
}
