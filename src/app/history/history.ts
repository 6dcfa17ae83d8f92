import type { Application } from '../../../schemas/application';
import type { DialogRecord } from '../../../schemas/dialog';
import { dialogIdOf } from '../../domain/dialogs/content';
import { messageOf } from '../../domain/errors';
import {
  entryOfDialog,
  entryOfNeed,
  entryOfReply,
  type HistoryEntry,
  textsOfDialog,
} from '../../domain/history/entries';
import { type NeedRow, rowOf, textsOfNeed } from '../../domain/needs/view';
import { by } from '../../domain/order';
import type { NeedWithRulings } from '../../domain/rulings/state';
import { hasEveryWord } from '../../domain/text/words';
import { millis } from '../../domain/time';
import type { Index } from '../../store/index/index';
import { type Closing, type IndexedNeeds, indexOfNeeds, liveNeeds } from '../../store/index/needs';
import { type IndexedFolder, readIndexed } from '../../store/index/outlines';
import { APPLICATIONS, DIALOGS, NEEDS } from '../../store/kinds/all';
import { Collection, distinct, type Unreadable } from '../../store/records/collection';
import { NeedReader } from '../../store/records/need-reader';
import type { StampedCollection } from '../../store/records/update';
import { storeExists } from '../../store/store';
import type { Context } from '../context/context';
import { recordedProgress } from '../evidence/application';
import { recordSeen } from '../needs/shown';
import { replyRowsOf } from '../replies/reply';
import { indexedReplies } from '../sessions/replies';
import { type Outline, passes, placeOf, type Query, queryOf } from './filter';

export interface Past {
  entry: HistoryEntry;
  need?: NeedRow;
}

/** An entry that is known from an index. Its records are read only if it makes the page. */
interface Candidate {
  place: string;
  /** Nothing where the records show that it is not wanted after all. */
  read(): Past | undefined;
}

function newestFirst(a: Pick<Outline, 'at' | 'id'>, b: Pick<Outline, 'at' | 'id'>): number {
  return (a.at === b.at ? a.id < b.id : a.at < b.at) ? 1 : -1;
}

/** Reads the newest `count` entries of lists that are each newest first. */
function newestAmong(lists: Iterator<Candidate, void>[], count: number): Past[] {
  const heads = lists.map((list) => ({ list, candidate: list.next().value }));
  const items: Past[] = [];
  while (items.length < count) {
    const head = heads.reduce((a, b) => ((b.candidate?.place ?? '') > (a.candidate?.place ?? '') ? b : a));
    if (!head.candidate) break;
    const item = head.candidate.read();
    if (item) items.push(item);
    head.candidate = head.list.next().value;
  }
  return items;
}

interface Answers {
  candidates: Iterator<Candidate, void>;
  /** The entries of the records that have no outline yet, in no order. */
  recent: Past[];
  /** It grows as candidates are read. */
  unreadable: Unreadable[];
}

/** A dialog that is not in the history is outlined with no time. */
function outlineOfDialog(record: DialogRecord): Outline | undefined {
  const entry = entryOfDialog(record);
  if (entry && dialogIdOf(record) !== record.id) return undefined;
  const { at = '', status = '', project = null } = entry ?? {};
  return { at, id: record.id, status, host: record.host, project };
}

function isWanted(entry: HistoryEntry, texts: string[], query: Query): boolean {
  const { id, title, project, host, chosen, note } = entry;
  return passes(entry, query) && hasEveryWord([id, title, project, host, chosen, note, ...texts], query.search ?? '');
}

function answersIn<T>(
  indexed: IndexedFolder<T, Outline, null>,
  query: Query,
  entriesOf: (records: T[]) => HistoryEntry[],
): Answers {
  const itemsOf = (records: T[]): Past[] => entriesOf(records).map((entry) => ({ entry }));
  function* candidates(): Generator<Candidate, void> {
    const outlines = indexed.outlines().filter(({ at }) => at !== '');
    for (const outline of outlines.sort(newestFirst)) {
      if (millis(outline.at) < query.from) return;
      const read = (): Past | undefined => {
        const record = indexed.read(outline.name);
        return record ? itemsOf([record])[0] : undefined;
      };
      if (passes(outline, query)) yield { place: placeOf(outline), read };
    }
  }
  return { candidates: candidates(), recent: itemsOf([...indexed.active.values()]), unreadable: indexed.damaged };
}

function pastDialogs({ store }: Context, query: Query): Answers {
  const indexed = readIndexed(store, DIALOGS, { name: 'history', outlineOf: outlineOfDialog, summarise: () => null });
  const entriesOf = (record: DialogRecord): HistoryEntry[] => {
    const entry = entryOfDialog(record);
    if (!entry || !isWanted(entry, textsOfDialog(record.content), query)) return [];
    if (dialogIdOf(record) === record.id) return [entry];
    const file = `${DIALOGS.folder}/${record.id}${DIALOGS.extension}`;
    indexed.damaged.push({ file, problem: 'was changed after the client asked' });
    return [];
  };
  return answersIn(indexed, query, (records) => records.flatMap(entriesOf));
}

function pastReplies(context: Context, query: Query): Answers {
  return answersIn(indexedReplies(context), query, (records) =>
    replyRowsOf(context, records)
      .map((row, at) => entryOfReply(row, records[at]?.project))
      .filter((entry) => isWanted(entry, [], query)),
  );
}

/** The answered dialogs, and the replies. */
function pastAnswers(context: Context, query: Query): Answers[] {
  return query.newDefaults ? [] : [pastDialogs(context, query), pastReplies(context, query)];
}

export interface History {
  /** Newest first. */
  entries: HistoryEntry[];
  /** Where there are more entries, the `before` that gives the next page. */
  next: string | null;
  /** How many defaults the person has still not looked at. */
  newDefaults: number;
  unreadable: Unreadable[];
  storeMissing?: true;
}

export type HistoryPage = Omit<History, 'entries'> & { items: Past[] };

interface PastNeeds {
  candidates: Iterator<Candidate, void>;
  newDefaults: number;
  /** To be called at the end. It saves what was read, and gives the files that could not be. */
  finish(): Unreadable[];
}

function wordsOf(found: NeedWithRulings): string {
  return [...new Set(textsOfNeed(found).join(' ').toLowerCase().split(/\s+/))].join(' ');
}

/** Gives the ids of the needs on a page that have every word. Only the first search of a page reads its records. */
function searchIn(index: Index<string>, search: string): (key: string) => Set<string> {
  const wanted = search.toLowerCase().split(/\s+/);
  return (key) => {
    const values = [...index.values(key, wanted), ...index.active];
    return new Set(values.filter(([, words]) => wanted.every((word) => words.includes(word))).map(([id]) => id));
  };
}

interface Closed {
  id: string;
  closing: Closing;
}

function oldestFirst(a: Closed, b: Closed): number {
  return (a.closing[0] === b.closing[0] ? a.id < b.id : a.closing[0] < b.closing[0]) ? -1 : 1;
}

/** The closed needs, newest first. A page is opened only once one of its needs may be next. */
function* closedNeeds({ index }: IndexedNeeds, from: number, found?: (key: string) => Set<string>): Generator<Outline> {
  const pages = new Map(
    index.keys().map((key) => [key, { key, at: index.summary(key)?.lastClosedAt ?? '', active: [] as Closed[] }]),
  );
  index.active.forEach(({ closing }, id) => {
    const page = closing && pages.get(id.slice(0, NEEDS.pageKeyLength));
    page?.active.push({ id, closing: closing as Closing });
    if (page && closing[0] > page.at) page.at = closing[0];
  });
  const unopened = [...pages.values()].filter(({ at }) => at !== '' && millis(at) >= from).sort(by(({ at }) => at));
  const waiting: Closed[] = [];
  for (let page = unopened.pop(); page; page = unopened.pop()) {
    const ids = found?.(page.key);
    const add = (closed: Closed): void => void (ids?.has(closed.id) !== false && waiting.push(closed));
    page.active.forEach(add);
    if (ids?.size !== 0)
      index.values(page.key).forEach(({ closing }, id) => void add({ id, closing: closing as Closing }));
    waiting.sort(oldestFirst);
    while ((waiting.at(-1)?.closing[0] ?? '') > (unopened.at(-1)?.at ?? '')) {
      const { id, closing } = waiting.pop() as Closed;
      const [at, status, host, project] = closing;
      yield { at, id, status, host, project };
    }
  }
}

function pastNeeds(context: Context, query: Query): PastNeeds {
  const { store, onProgress } = context;
  const now = context.now();
  const needReader = new NeedReader(store);
  const needs = liveNeeds(store, now, { onProgress, needReader });
  const shown = indexOfNeeds(needReader, {
    name: 'history',
    valueFor: (found) => {
      const need = rowOf(found, now);
      return need.status === 'open' ? undefined : { need, entry: entryOfNeed(found, need) };
    },
  });
  const words = query.search ? indexOfNeeds(needReader, { name: 'words', valueFor: wordsOf }, onProgress) : undefined;
  let applications: StampedCollection<Application> | undefined;
  const read = (id: string): Past | undefined => {
    const row = shown.lookUp(id);
    if (!row) return undefined;
    const [need, entry] = [row.need, { ...row.entry }];
    if (need.applyOn !== '') {
      applications ??= new Collection(store, APPLICATIONS);
      entry.appliedAt = recordedProgress(context, need, applications).appliedAt || null;
    }
    if (needs.isNewDefault(need)) entry.isNewDefault = true;
    return { entry, need };
  };
  function* candidates(): Generator<Candidate, void> {
    const defaulted = query.newDefaults ? needs.defaulted : undefined;
    const isNew = defaulted && new Set(defaulted.map(({ id }) => id));
    const from = defaulted ? Math.max(query.from, millis(defaulted.at(-1)?.ruling?.at) || now) : query.from;
    for (const outline of closedNeeds(needs, from, words && searchIn(words, query.search ?? ''))) {
      if (millis(outline.at) < from) return;
      if (passes(outline, query) && isNew?.has(outline.id) !== false)
        yield { place: placeOf(outline), read: () => read(outline.id) };
    }
  }
  const finish = (): Unreadable[] => {
    words?.save();
    return [...needs.unreadable, ...shown.save().damaged];
  };
  return { candidates: candidates(), newDefaults: needs.counted.defaulted, finish };
}

/** A page, with the row of each need on it. It marks nothing as seen. */
export function historyPage(context: Context, query: Query): HistoryPage {
  if (!storeExists(context.store)) return { items: [], next: null, newDefaults: 0, unreadable: [], storeMissing: true };
  const [needs, answers] = [pastNeeds(context, query), pastAnswers(context, query)];
  // One more than the page has tells whether there is a next page.
  const indexed = newestAmong(
    [needs, ...answers].map(({ candidates }) => candidates),
    query.limit + 1,
  );
  const all = [...indexed, ...answers.flatMap(({ recent }) => recent)]
    .sort(by(({ entry }) => placeOf(entry)))
    .reverse();
  const last = all.length > query.limit ? all[query.limit - 1] : undefined;
  return {
    items: all.slice(0, query.limit),
    next: last ? placeOf(last.entry) : null,
    newDefaults: needs.newDefaults,
    unreadable: distinct([...needs.finish(), ...answers.flatMap(({ unreadable }) => unreadable)]),
  };
}

/** The defaults on the page count as seen from now on, where it is the person who looks and `canSee` allows it. */
export function readHistory(context: Context, given?: unknown, canSee = true): History {
  const query = queryOf(given, context.now());
  const { items, ...page } = historyPage(context, query);
  const history = { entries: items.map(({ entry }) => entry), ...page };
  const shown = items.flatMap(({ entry, need }) => (entry.isNewDefault && need) || []);
  if (!canSee || query.peek || context.caller.role !== 'person' || shown.length === 0) return history;
  try {
    recordSeen(context, shown);
    return { ...history, newDefaults: page.newDefaults - shown.length };
  } catch (error) {
    context.warn(`These defaults could not be marked as seen: ${messageOf(error)}`);
    return history;
  }
}
