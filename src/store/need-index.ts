import { type BriefRow, isOverdue, isUndelivered, type NeedRow, rowOf } from '../domain/needs/view';
import { Cases, ID_LENGTH } from './cases';
import {
  type Entry,
  type Index,
  NO_INDEX,
  type Rows,
  readBrief,
  readIndex,
  surveyFile,
  writeBrief,
  writeIndex,
} from './index-file';
import { counting, type Progress } from './progress';
import { distinct, type Unreadable } from './shelf';
import { foldersTellOfChanges, signatureAt, signatureOf } from './signature';
import type { Store } from './store';
import { changedBetween, keepSurveys, keptSurveys, NO_SURVEY } from './survey';
import { uniqueWord } from './write-files';

// Rulings never change, so a ruling's name says whether the index knows it. Only a thorough look, which compares a
// signature for every file, finds a closed need that was changed in place.

export interface Snapshot<Row = NeedRow> {
  /** Open needs, and those whose ruling is undelivered. */
  rows: Row[];
  unreadable: Unreadable[];
}

export interface LookOptions {
  thorough?: boolean;
  onProgress?: Progress | undefined;
  /** Folders that the caller has listed and surveyed already. */
  cases?: Cases;
}

export type Look<Row> = (store: Store, now: number, options: LookOptions) => Snapshot<Row>;

function changedNames({ needs, rulings }: Cases, before: string): { files: string[]; names: string } {
  const now = needs.files.concat(rulings.files);
  const names = now.join('/');
  if (names === before) return { files: [], names };
  const gone = new Set(before.split('/'));
  return { files: now.filter((name) => !gone.delete(name)).concat([...gone]), names };
}

/** The files that differ from the last survey, and the token of the one that replaces it. */
function changedFiles({ store, needs, rulings }: Cases, token: string): { files: string[]; token: string } {
  const file = surveyFile(store);
  const kept = keptSurveys<string>(file);
  const surveys = [needs.survey(), rulings.survey()];
  const files = surveys.flatMap((survey, at) =>
    changedBetween((kept?.note === token && kept.surveys[at]) || NO_SURVEY, survey),
  );
  if (files.length === 0) return { files, token };
  const note = uniqueWord();
  keepSurveys(file, { note, surveys });
  return { files, token: note };
}

/** A copy, as a slice of a string keeps the whole file in memory. */
function detached(row: NeedRow): NeedRow {
  return JSON.parse(JSON.stringify(row));
}

function isLive(row: BriefRow, now: number): boolean {
  return row.status === 'open' || isUndelivered(row, now);
}

/** Reads the given ids again, and those that they displaced: a ruling names the id that its need first drew. */
function reread(
  cases: Cases,
  ids: Set<string>,
  live: Map<string, Entry>,
  now: number,
  onProgress?: Progress,
): Unreadable[] {
  const unreadable: Unreadable[] = [];
  for (const id of counting(ids, onProgress)) {
    const signature = signatureOf(cases.store, cases.needs.fileOf(id));
    const { found, damaged } = cases.read(id);
    const row = found && rowOf(found, now);
    if (row && isLive(row, now)) live.set(id, { signature, row: detached(row) });
    else live.delete(id);
    for (const moved of found?.need.displaced ?? []) ids.add(moved);
    unreadable.push(...distinct(damaged));
  }
  return unreadable;
}

function idOfFile(file: string): string {
  return file.slice(file.indexOf('/') + 1).slice(0, ID_LENGTH);
}

/** Lists the folders, and reads every need that may have changed. */
function refreshed(
  cases: Cases,
  index: Index,
  stale: string[],
  now: number,
  options: LookOptions,
): { next: Index; damaged: Unreadable[] } {
  const { needs, rulings } = cases;
  for (const shelf of [needs, rulings]) shelf.remember();
  const names = changedNames(cases, index.names());
  const survey =
    options.thorough || index === NO_INDEX ? changedFiles(cases, index.survey) : { files: [], token: index.survey };
  const copied = needs.namesWithCopies();
  const changed = names.files.concat(survey.files).map(idOfFile);
  const ids = new Set(changed.filter((id) => needs.nameIn(`${id}.yaml`) === id).concat(stale, index.troubled, copied));
  const live = new Map(index.live.map((entry) => [entry.row.id, entry]));
  const damaged = reread(cases, ids, live, now, options.onProgress);
  const next = {
    live: [...live.values()],
    troubled: [...new Set([...copied, ...damaged.map(({ file }) => idOfFile(file))])],
    strays: names.files.length === 0 ? index.strays : distinct([...needs.strays(), ...rulings.strays()]),
    folders: [needs.listing.signature, rulings.listing.signature],
    names: () => names.names,
    survey: survey.token,
  };
  return { next, damaged };
}

function snapshotOf<Row extends BriefRow>(
  { live, strays }: Rows<Row>,
  damaged: Unreadable[],
  now: number,
): Snapshot<Row> {
  const rows = live.map(({ row }) => row);
  for (const row of rows) row.overdue = isOverdue(row, now);
  return { rows, unreadable: distinct([...damaged, ...strays]) };
}

function staleIn(store: Store, { live }: Rows<BriefRow>, now: number): string[] {
  const clock = Date.now();
  const isStale = ({ signature, row }: Entry<BriefRow>): boolean =>
    signature !== signatureAt(`${store.root}/needs/${row.id}.yaml`, clock) || !isLive(row, now);
  return live.filter(isStale).map(({ row }) => row.id);
}

/** No file has come or gone, and none has to be read each time. */
function hasSameNames(store: Store, { folders, troubled }: Rows<BriefRow>): boolean {
  const isSame = (folder: string, at: number): boolean => signatureOf(store, folder) === folders[at];
  return troubled.length === 0 && ['needs', 'rulings'].every(isSame) && foldersTellOfChanges(store);
}

function currentIndex(
  store: Store,
  now: number,
  options: LookOptions,
): { index: Index; damaged: Unreadable[]; isNew: boolean } {
  const old = readIndex(store);
  const stale = staleIn(store, old, now);
  if (!options.thorough && stale.length === 0 && hasSameNames(store, old))
    return { index: old, damaged: [], isNew: false };
  const { next: index, damaged } = refreshed(options.cases ?? new Cases(store), old, stale, now, options);
  const withoutRows = (each: Index): string =>
    JSON.stringify([each.troubled, each.folders, each.survey]) + each.names();
  const isNew = stale.length > 0 || withoutRows(index) !== withoutRows(old);
  if (isNew) writeIndex(store, index);
  return { index, damaged, isNew };
}

/** What is open now. The answer is the same with or without the index. */
export function snapshot(store: Store, now: number, options: LookOptions = {}): Snapshot {
  const { index, damaged } = currentIndex(store, now, options);
  return snapshotOf(index, damaged, now);
}

/** As `snapshot`, from a smaller file while nothing has changed. */
export function briefSnapshot(store: Store, now: number, options: LookOptions): Snapshot<BriefRow> {
  const brief = foldersTellOfChanges(store) ? readBrief(store) : undefined;
  if (brief && hasSameNames(store, brief) && staleIn(store, brief, now).length === 0) return snapshotOf(brief, [], now);
  const { index, damaged, isNew } = currentIndex(store, now, options);
  if (brief && !isNew && index.troubled.length === 0) writeBrief(store, index);
  return snapshotOf(index, damaged, now);
}

/** Every need, closed ones too, read from the files. */
export function everyRow(store: Store, now: number, keep: (row: NeedRow) => boolean, onProgress?: Progress): Snapshot {
  const cases = new Cases(store);
  const rows: NeedRow[] = [];
  const unreadable: Unreadable[] = [...cases.needs.strays(), ...cases.rulings.strays()];
  for (const id of counting(cases.needs.names(), onProgress)) {
    const { found, damaged } = cases.read(id);
    const row = found && rowOf(found, now);
    if (row && keep(row)) rows.push(detached(row));
    unreadable.push(...distinct(damaged));
  }
  return { rows, unreadable: distinct(unreadable) };
}
