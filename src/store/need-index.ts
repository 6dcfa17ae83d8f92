import { isOverdue, isUndelivered, type NeedRow, rowOf } from '../domain/needs/view';
import { readCachedJson, writeCachedJson } from './cache';
import { Cases, ID_LENGTH, type Progress } from './cases';
import { isUnchanged, signatureOf } from './read-files';
import { type Unreadable, unreadableOf } from './shelf';
import type { Store } from './store';
import { uniqueWord } from './write-files';

// The index holds a row for each open or undelivered need, and only the names of the rest. Rulings never change,
// so a ruling's name says whether the index knows it. A second file, the survey, holds a signature for every file;
// only a thorough look reads it, to find a closed need that was changed in place.

/** Change it with the shape or the meaning of a row. */
const INDEX_FILE = 'index-1';
const SURVEY_FILE = 'survey-1';

interface Entry {
  signature: string;
  row: NeedRow;
}

interface Index {
  needFiles: string;
  rulingFiles: string;
  live: Entry[];
  /** Ids with an unreadable file or a conflict copy. They are read every time. */
  troubled: string[];
  /** The survey that this index grew from. Two commands may write at once, and each file alone would look sound. */
  survey: string;
}

interface Survey {
  id: string;
  signatures: [file: string, signature: string][];
}

export interface Snapshot {
  /** Open needs, and those whose ruling is undelivered. */
  rows: NeedRow[];
  unreadable: Unreadable[];
}

export interface LookOptions {
  thorough?: boolean;
  onProgress?: Progress | undefined;
}

function filesChanged(before: string, files: string[], joined: string): string[] {
  if (before === joined) return [];
  const gone = new Set(before.split('/'));
  const added = files.filter((file) => !gone.delete(file));
  return [...added, ...gone];
}

/** The files that differ from the last survey, which it then replaces. */
function survey({ store, needs, rulings }: Cases, index: Index): { changed: string[]; id: string } {
  const last = readCachedJson<Survey>(`${store.cache}/${SURVEY_FILE}`);
  const known = new Map(last?.id === index.survey ? last.signatures : []);
  const signatures = [needs, rulings].flatMap(({ folder, files }) =>
    files.map((file): [string, string] => [file, signatureOf(store, `${folder}/${file}`)]),
  );
  const changed = signatures.filter(([file, signature]) => !isUnchanged(known.get(file), signature));
  if (changed.length === 0 && known.size === signatures.length) return { changed: [], id: index.survey };
  const id = uniqueWord();
  writeCachedJson(`${store.cache}/${SURVEY_FILE}`, { id, signatures } satisfies Survey);
  return { changed: changed.map(([file]) => file), id };
}

function isLive(row: NeedRow, now: number): boolean {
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
  let done = 0;
  for (const id of ids) {
    if (done++ % 500 === 0) onProgress?.(done - 1, ids.size);
    const signature = signatureOf(cases.store, cases.needs.fileOf(id));
    const { found, damaged } = cases.read(id);
    const row = found && rowOf(found, now);
    // A copy, as a slice of a string keeps the whole file in memory.
    if (row && isLive(row, now)) live.set(id, { signature, row: JSON.parse(JSON.stringify(row)) });
    else live.delete(id);
    for (const moved of found?.need.displaced ?? []) ids.add(moved);
    unreadable.push(...damaged.map(unreadableOf));
  }
  onProgress?.(ids.size, ids.size);
  return unreadable;
}

function idOfFile(file: string): string {
  return file.slice(file.indexOf('/') + 1).slice(0, ID_LENGTH);
}

const NO_INDEX: Index = { needFiles: '', rulingFiles: '', live: [], troubled: [], survey: '' };

/** What is open now. The answer is the same with or without the index. */
export function snapshot(store: Store, now: number, { thorough, onProgress }: LookOptions = {}): Snapshot {
  const cases = new Cases(store);
  const { needs, rulings } = cases;
  const index = readCachedJson<Index>(`${store.cache}/${INDEX_FILE}`) ?? NO_INDEX;
  const needFiles = needs.files.join('/');
  const rulingFiles = rulings.files.join('/');
  const surveyed = thorough || index === NO_INDEX ? survey(cases, index) : { changed: [], id: index.survey };
  const changed = [
    ...filesChanged(index.needFiles, needs.files, needFiles),
    ...filesChanged(index.rulingFiles, rulings.files, rulingFiles),
    ...surveyed.changed,
  ];
  const stale = index.live.filter(
    ({ signature, row }) => !isLive(row, now) || !isUnchanged(signature, signatureOf(store, needs.fileOf(row.id))),
  );
  const copied = needs.namesWithCopies();
  const ids = new Set([
    ...changed.map(idOfFile).filter((id) => needs.nameIn(`${id}.yaml`) === id),
    ...stale.map(({ row }) => row.id),
    ...index.troubled,
    ...copied,
  ]);
  const live = new Map(index.live.map((entry) => [entry.row.id, entry]));
  const damaged = reread(cases, ids, live, now, onProgress);
  const troubled = [...new Set([...copied, ...damaged.map(({ file }) => idOfFile(file))])];
  if (changed.length + stale.length > 0 || troubled.join() !== index.troubled.join() || surveyed.id !== index.survey) {
    const next: Index = { needFiles, rulingFiles, live: [...live.values()], troubled, survey: surveyed.id };
    writeCachedJson(`${store.cache}/${INDEX_FILE}`, next);
  }
  const rows = [...live.values()].map(({ row }) => Object.assign(row, { overdue: isOverdue(row, now) }));
  return { rows, unreadable: distinct([...damaged, ...needs.strays(), ...rulings.strays()]) };
}

/** Every need, closed ones too, read from the files. */
export function everyRow(store: Store, now: number, keep: (row: NeedRow) => boolean, onProgress?: Progress): Snapshot {
  const cases = new Cases(store);
  const rows: NeedRow[] = [];
  const unreadable: Unreadable[] = [...cases.needs.strays(), ...cases.rulings.strays()];
  cases.forEach(
    cases.needs.names(),
    ({ found, damaged }) => {
      const row = found && rowOf(found, now);
      if (row && keep(row)) rows.push(row);
      unreadable.push(...damaged);
    },
    onProgress,
  );
  return { rows, unreadable: distinct(unreadable) };
}

function distinct(unreadable: Unreadable[]): Unreadable[] {
  const byFile = new Map(unreadable.map((each) => [each.file, unreadableOf(each)]));
  return [...byFile.values()].sort((a, b) => (a.file < b.file ? -1 : 1));
}
