import * as z from 'zod/mini';
import { KINDS, LEVELS } from '../../../schemas/need';
import { isUnseen, type NeedRow, ranked } from '../../domain/needs/view';
import { isInProject } from '../../domain/projects';
import { isAsker } from '../../domain/rulings/authority';
import { checkedArguments } from '../../domain/shape/validate';
import { type Column, columnsOf, inColumns, type ListedNeed } from '../../domain/substates/columns';
import { hasEveryWord } from '../../domain/text/words';
import { everyRow, liveNeeds } from '../../store/index/need-index';
import type { Unreadable } from '../../store/records/collection';
import { storeExists } from '../../store/store';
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

export function matchesSearch(row: NeedRow, search: string): boolean {
  const options = row.options.flatMap(({ label, consequence }) => [label, consequence]);
  const text = [
    row.id,
    row.kind,
    row.title,
    row.why,
    row.pane.host,
    row.pane.loc,
    row.pane.cwd,
    row.project ?? '',
    row.branch ?? '',
    ...options,
  ];
  return hasEveryWord(text, search);
}

function passes({ caller }: Context, row: NeedRow, filter: ListFilter): boolean {
  return (
    (filter.unseen ? isUnseen(row) : filter.all || row.status === 'open') &&
    (!filter.mine || isAsker(row, caller)) &&
    (!filter.kind || row.kind === filter.kind) &&
    (!filter.level || row.level === filter.level) &&
    (!filter.host || row.pane.host.toLowerCase() === filter.host.toLowerCase()) &&
    (!filter.project || isInProject(row, filter.project)) &&
    (!filter.search || matchesSearch(row, filter.search))
  );
}

export function listNeeds(context: Context, given?: unknown): Listing {
  const { store, onProgress } = context;
  const filter = given === undefined ? {} : checkedArguments(listFilterSchema, given);
  if (!storeExists(store)) return { needs: [], unreadable: [], storeMissing: true };
  const keep = (row: NeedRow): boolean => passes(context, row, filter);
  const now = context.now();
  const { rows, unreadable } =
    filter.all || filter.unseen ? everyRow(store, now, keep, onProgress) : liveNeeds(store, now, { onProgress });
  const set = statesInForce(context);
  return {
    needs: inColumns(ranked(rows.filter(keep), now), set.states),
    ...(set.states.length > 0 && { columns: columnsOf(set.states) }),
    unreadable: [...unreadable, ...set.unreadable],
  };
}
