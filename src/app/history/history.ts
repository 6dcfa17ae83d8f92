import * as z from 'zod/mini';
import type { Application } from '../../../schemas/application';
import type { DialogRecord } from '../../../schemas/dialog';
import { dialogIdOf } from '../../domain/dialogs/content';
import { messageOf, NeedsError } from '../../domain/errors';
import {
  ENTRY_STATUSES,
  entryOfDialog,
  entryOfNeed,
  entryOfReply,
  fateOfDiff,
  type HistoryEntry,
  textsOfDialog,
} from '../../domain/history/entries';
import { parseSince } from '../../domain/needs/deadline';
import { type NeedRow, rowOf, textsOfNeed } from '../../domain/needs/view';
import { by } from '../../domain/order';
import { projectKey } from '../../domain/projects';
import type { NeedWithRulings } from '../../domain/rulings/state';
import { checkedArguments } from '../../domain/shape/validate';
import { quoted } from '../../domain/text/on-demand';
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
import { indexedReplies } from '../sessions/replies';
import { replyRowsOf } from '../steering/reply';

export const PAGE = 50;

export const historyFilterSchema = z.lazy(() =>
  z.strictObject({
    since: z.optional(z.string()),
    project: z.optional(z.string()),
    host: z.optional(z.string()),
    status: z.optional(z.enum(ENTRY_STATUSES)),
    search: z.optional(z.string()),
    /** Only the defaults that the person has not looked at. */
    newDefaults: z.optional(z.boolean()),
    limit: z.optional(z.number()),
    /** The `next` of the page before. */
    before: z.optional(z.string()),
    /** Leaves the defaults on the page as not looked at. */
    peek: z.optional(z.boolean()),
  }),
);
export type HistoryFilter = z.infer<typeof historyFilterSchema>;

/** What is known of an entry before its records are read. */
type Outline = Pick<HistoryEntry, 'at' | 'id' | 'host' | 'project'> & { status: string };

interface Query extends HistoryFilter {
  limit: number;
  /** Nothing older passes. */
  from: number;
}

const A_PLACE = /^\d{4}-[\d-]+T[\d:.]+Z_[\w-]+$/;

/** Sorts as the history does, oldest first. */
function placeOf({ at, id }: Pick<Outline, 'at' | 'id'>): string {
  return `${at}_${id}`;
}

export function queryOf(given: unknown, now: number): Query {
  const filter: HistoryFilter = given === undefined ? {} : checkedArguments(historyFilterSchema, given);
  const { limit = PAGE, since, before } = filter;
  if (!Number.isInteger(limit) || limit < 1)
    throw new NeedsError('usage', `The limit ${limit} is not a count of entries.`, 'Give a whole number, 1 or more.');
  if (before !== undefined && !A_PLACE.test(before))
    throw new NeedsError('usage', `before ${quoted(before)} names no page.`, 'Give the `next` of the page before.');
  return { ...filter, limit, from: since === undefined ? Number.NEGATIVE_INFINITY : parseSince(since, now) };
}

function passes(outline: Outline, { from, before, status, host, project }: Query): boolean {
  const isSame = (wanted: string | undefined, name: string | null): boolean =>
    !wanted || projectKey(wanted) === projectKey(name ?? '');
  return (
    millis(outline.at) >= from &&
    (!before || placeOf(outline) < before) &&
    isSame(status, outline.status) &&
    isSame(host, outline.host) &&
    isSame(project, outline.project)
  );
}

export interface Past {
  entry: HistoryEntry;
  need?: NeedRow;
}

/** An entry that is known by its place. Its records are read only if it makes the page. */
interface Candidate {
  place: string;
  /** Nothing where the records show that it is not wanted after all. */
  read(): Past | undefined;
}

/** Reads the newest `count` entries of all the sources. */
function newestAmong(sources: Source[], count: number): Past[] {
  const heads = sources.map(({ candidates }) => ({ candidates, candidate: candidates.next().value }));
  const items: Past[] = [];
  while (items.length < count) {
    const head = heads.reduce((a, b) => ((b.candidate?.place ?? '') > (a.candidate?.place ?? '') ? b : a));
    if (!head.candidate) break;
    const item = head.candidate.read();
    if (item) items.push(item);
    head.candidate = head.candidates.next().value;
  }
  return items;
}

/** The entries of one kind. */
interface Source {
  /** Newest first. */
  candidates: Iterator<Candidate, void>;
  /** To be called at the end. It saves what was read, and gives the files that could not be. */
  finish(): Unreadable[];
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
): Source {
  const read = (outline: Outline & { name: string }): Past | undefined => {
    const record = passes(outline, query) && indexed.read(outline.name);
    const [entry] = record ? entriesOf([record]) : [];
    return entry && { entry };
  };
  const outlines = indexed.outlines().filter(({ at }) => at !== '');
  const candidates: Candidate[] = [
    ...outlines.map((outline) => ({ place: placeOf(outline), read: () => read(outline) })),
    ...entriesOf([...indexed.active.values()]).map((entry) => ({ place: placeOf(entry), read: () => ({ entry }) })),
  ];
  candidates.sort(by(({ place }) => place)).reverse();
  return { candidates: candidates.values(), finish: () => indexed.damaged };
}

function pastDialogs({ store }: Context, query: Query): Source {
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

function pastReplies(context: Context, query: Query): Source {
  return answersIn(indexedReplies(context), query, (records) =>
    replyRowsOf(context, records)
      .map((row, at) => entryOfReply(row, records[at]?.project))
      .filter((entry) => isWanted(entry, [], query)),
  );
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

const oldestFirst = by<Outline>(
  ({ at }) => at,
  ({ id }) => id,
);

function outlineOfNeed(id: string, [at, status, host, project]: Closing): Outline {
  return { at, id, status, host, project };
}

/** The closed needs, newest first. A page is opened only once one of its needs may be next. */
function* closedNeeds({ index }: IndexedNeeds, from: number, found?: (key: string) => Set<string>): Generator<Outline> {
  const pages = new Map(
    index.keys().map((key) => [key, { key, at: index.summary(key)?.lastClosedAt ?? '', closed: [] as Outline[] }]),
  );
  for (const [id, { closing }] of index.active) {
    const page = pages.get(id.slice(0, NEEDS.pageKeyLength));
    if (!page || !closing) continue;
    page.closed.push(outlineOfNeed(id, closing));
    if (closing[0] > page.at) page.at = closing[0];
  }
  const unopened = [...pages.values()].filter(({ at }) => at !== '' && millis(at) >= from).sort(by(({ at }) => at));
  let waiting: Outline[] = [];
  for (let page = unopened.pop(); page; page = unopened.pop()) {
    const ids = found?.(page.key);
    const stored = ids?.size === 0 ? [] : index.values(page.key);
    for (const [id, { closing }] of stored) page.closed.push(outlineOfNeed(id, closing as Closing));
    waiting = waiting.concat(page.closed.filter(({ id }) => ids?.has(id) !== false)).sort(oldestFirst);
    while ((waiting.at(-1)?.at ?? '') > (unopened.at(-1)?.at ?? '')) yield waiting.pop() as Outline;
  }
}

function pastNeeds(context: Context, query: Query): Source & { newDefaults: number } {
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
      Object.assign(entry, fateOfDiff(need, recordedProgress(context, need, applications)));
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
export function historyPage(context: Context, query: Query): Omit<History, 'entries'> & { items: Past[] } {
  if (!storeExists(context.store)) return { items: [], next: null, newDefaults: 0, unreadable: [], storeMissing: true };
  const needs = pastNeeds(context, query);
  const sources = query.newDefaults ? [needs] : [needs, pastDialogs(context, query), pastReplies(context, query)];
  // One more than the page has tells whether there is a next page.
  const all = newestAmong(sources, query.limit + 1);
  const last = all.length > query.limit ? all[query.limit - 1] : undefined;
  return {
    items: all.slice(0, query.limit),
    next: last ? placeOf(last.entry) : null,
    newDefaults: needs.newDefaults,
    unreadable: distinct(sources.flatMap((source) => source.finish())),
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
