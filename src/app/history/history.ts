import type { Application } from '../../../schemas/application';
import { messageOf } from '../../domain/errors';
import type { HistoryEntry } from '../../domain/history/entries';
import { by } from '../../domain/order';
import { hasEveryWord } from '../../domain/text/words';
import { millis } from '../../domain/time';
import type { ClosedNeed } from '../../store/index/closed-needs';
import { ClosedRows } from '../../store/index/closed-rows';
import { ClosedWords } from '../../store/index/closed-words';
import { closedNeeds } from '../../store/index/need-index';
import { APPLICATIONS } from '../../store/kinds/applications';
import { Collection, distinct, type Unreadable } from '../../store/records/collection';
import { NeedReader } from '../../store/records/need-reader';
import type { StampedCollection } from '../../store/records/update';
import { storeExists } from '../../store/store';
import type { Context } from '../context/context';
import { recordedProgress } from '../evidence/application';
import { recordSeen } from '../needs/shown';
import { pastAnswers } from './answers';
import { type Candidate, newestAmong, type Past } from './candidates';
import { passes, placeOf, type Query, queryOf } from './filter';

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
  /** It grows as candidates are read. */
  unreadable: Unreadable[];
  newDefaults: number;
  save(): void;
}

function pastNeeds(context: Context, query: Query): PastNeeds {
  const { store, onProgress } = context;
  const now = context.now();
  const needReader = new NeedReader({ ...store, trustsLog: true });
  const { lines, defaulted, unreadable } = closedNeeds(store, now, { onProgress, needReader });
  const isNew = new Set(defaulted.map(({ id }) => id));
  const from = query.newDefaults ? Math.max(query.from, millis(defaulted.at(-1)?.ruling?.at) || now) : query.from;
  const words = new ClosedWords(needReader);
  const rows = new ClosedRows(needReader, now, unreadable);
  let applications: StampedCollection<Application> | undefined;
  const read = (id: string): Past | undefined => {
    const row = rows.of(id);
    if (!row) return undefined;
    const [need, entry] = [row.need, { ...row.entry }];
    if (need.applyOn !== '') {
      applications ??= new Collection(store, APPLICATIONS);
      entry.appliedAt = recordedProgress(context, need, applications).appliedAt || null;
    }
    if (isNew.has(id)) entry.isNewDefault = true;
    return { entry, need };
  };
  function* candidates(): Generator<Candidate, void> {
    for (const line of lines) {
      const closed: ClosedNeed = JSON.parse(line);
      const [at, id, status, host, project] = closed;
      if (millis(at) < from) return;
      if (!passes({ at, id, status, host, project }, query) || (query.newDefaults && !isNew.has(id))) continue;
      const matches = (): boolean => !query.search || hasEveryWord([words.of(closed)], query.search);
      yield { place: placeOf({ at, id }), read: () => (matches() ? read(id) : undefined) };
    }
  }
  const save = (): void => {
    words.save();
    rows.save();
  };
  return { candidates: candidates(), unreadable, newDefaults: defaulted.length, save };
}

/** A page, with the row of each need on it. It marks nothing as seen. */
export function historyPage(context: Context, query: Query): HistoryPage {
  if (!storeExists(context.store)) return { items: [], next: null, newDefaults: 0, unreadable: [], storeMissing: true };
  const [needs, answers] = [pastNeeds(context, query), pastAnswers(context, query)];
  // One more than the page holds tells whether there is a next page.
  const indexed = newestAmong(
    [needs, ...answers].map(({ candidates }) => candidates),
    query.limit + 1,
  );
  needs.save();
  const all = [...indexed, ...answers.flatMap(({ recent }) => recent)]
    .sort(by(({ entry }) => placeOf(entry)))
    .reverse();
  const last = all.length > query.limit ? all[query.limit - 1] : undefined;
  return {
    items: all.slice(0, query.limit),
    next: last ? placeOf(last.entry) : null,
    newDefaults: needs.newDefaults,
    unreadable: distinct([...needs.unreadable, ...answers.flatMap(({ unreadable }) => unreadable)]),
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
