import * as z from 'zod/mini';
import { KINDS } from '../../../schemas/names';
import { LEVELS } from '../../../schemas/need';
import { isAsker } from '../../domain/caller';
import { isUnseen, type NeedRow, ranked, rowOf, textsOfAsk, textsOfNeed } from '../../domain/needs/view';
import { isInProject } from '../../domain/projects';
import type { NeedWithRulings } from '../../domain/rulings/state';
import { checkedArguments } from '../../domain/shape/validate';
import { type Column, columnsOf, inColumns, type ListedNeed } from '../../domain/substates/columns';
import { hasEveryWord } from '../../domain/text/words';
import { type LiveNeeds, liveNeeds } from '../../store/index/needs';
import { sweepStore } from '../../store/index/watch';
import { distinct, type Unreadable } from '../../store/records/collection';
import { NeedReader } from '../../store/records/need-reader';
import { counting, storeExists } from '../../store/store';
import type { Context } from '../context/context';
import { statesInForce } from '../substates/read';

export const listFilterSchema = z.lazy(() =>
  z.strictObject({
    /** Closed needs too. */
    all: z.optional(z.boolean()),
    mine: z.optional(z.boolean()),
    /** Only ruled needs whose asker has not seen the ruling. */
    unseen: z.optional(z.boolean()),
    kind: z.optional(z.enum(KINDS)),
    level: z.optional(z.enum(LEVELS)),
    host: z.optional(z.string()),
    project: z.optional(z.string()),
    search: z.optional(z.string()),
  }),
);
export type ListFilter = z.infer<typeof listFilterSchema>;

export interface Listing {
  needs: ListedNeed[];
  /** Present with a set of sub-states. */
  columns?: Column[];
  unreadable: Unreadable[];
  /** Present where the store does not exist yet, which is not the same as an empty one. */
  storeMissing?: true;
}

type Keep = (row: NeedRow, found?: NeedWithRulings) => boolean;

/** Reads a need's records only where its row lacks a word. */
function searcher({ store }: Context, search = ''): Keep {
  let needReader: NeedReader | undefined;
  return (row, given) => {
    if (search === '' || hasEveryWord(textsOfAsk(row), search)) return true;
    needReader ??= new NeedReader(store);
    const found = given ?? needReader.read(row.id).found;
    return found !== undefined && hasEveryWord(textsOfNeed(found), search);
  };
}

function passes({ caller }: Context, row: NeedRow, filter: ListFilter): boolean {
  return (
    (filter.unseen ? isUnseen(row) : filter.all || row.status === 'open') &&
    (!filter.mine || isAsker(row, caller)) &&
    (!filter.kind || row.kind === filter.kind) &&
    (!filter.level || row.level === filter.level) &&
    (!filter.host || row.pane.host.toLowerCase() === filter.host.toLowerCase()) &&
    (!filter.project || isInProject(row, filter.project))
  );
}

/** Every need, closed ones too, read from the files. */
function everyRow({ store, onProgress }: Context, now: number, keep: Keep): LiveNeeds {
  const needReader = new NeedReader(store);
  const rows: NeedRow[] = [];
  const unreadable: Unreadable[] = needReader.strays();
  for (const id of counting(needReader.needs.names(), onProgress)) {
    const { found, damaged } = needReader.read(id);
    const row = found && rowOf(found, now);
    // A copy, as a slice of a string keeps the whole file in memory.
    if (found && row && keep(row, found)) rows.push(JSON.parse(JSON.stringify(row)));
    unreadable.push(...distinct(damaged));
  }
  return { rows, unreadable: distinct(unreadable) };
}

function openNeeds({ store, now, onProgress }: Context, keep: Keep, { mine }: ListFilter): LiveNeeds {
  const read = (): LiveNeeds => {
    const { current, unreadable } = liveNeeds(store, now(), { onProgress });
    return { rows: current.filter((row) => keep(row)), unreadable };
  };
  const first = read();
  // A closed need that was edited in place would be the only one listed, so an empty list takes a look at every file.
  // An agent's list of its own asks tells the person nothing, and is asked for often.
  return first.rows.length === 0 && !mine && sweepStore(store) ? read() : first;
}

export function listNeeds(context: Context, given?: unknown): Listing {
  const filter = given === undefined ? {} : checkedArguments(listFilterSchema, given);
  if (!storeExists(context.store)) return { needs: [], unreadable: [], storeMissing: true };
  const matches = searcher(context, filter.search);
  const keep: Keep = (row, found) => passes(context, row, filter) && matches(row, found);
  const readsAll = filter.all || filter.unseen;
  const now = context.now();
  const { rows, unreadable } = readsAll ? everyRow(context, now, keep) : openNeeds(context, keep, filter);
  const set = statesInForce(context);
  return {
    needs: inColumns(ranked(rows, now), set.states),
    ...(set.states.length > 0 && { columns: columnsOf(set.states) }),
    unreadable: [...unreadable, ...set.unreadable],
  };
}

export function searchNeeds(context: Context, words: string): string[] {
  const { store, now } = context;
  const matches = searcher(context, words);
  const rows = storeExists(store) ? liveNeeds(store, now()).current : [];
  return rows.filter((row) => row.status === 'open' && matches(row)).map(({ id }) => id);
}
