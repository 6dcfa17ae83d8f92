import * as z from 'zod/mini';
import { NeedsError } from '../../domain/errors';
import { ENTRY_STATUSES, type HistoryEntry } from '../../domain/history/entries';
import { parseSince } from '../../domain/needs/deadline';
import { projectKey } from '../../domain/projects';
import { checkedArguments } from '../../domain/shape/validate';
import { quoted } from '../../domain/text/on-demand';
import { millis } from '../../domain/time';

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
export type Outline = Pick<HistoryEntry, 'at' | 'id' | 'host' | 'project'> & { status: string };

export interface Query extends HistoryFilter {
  limit: number;
  /** Nothing older passes. */
  from: number;
}

const A_PLACE = /^\d{4}-[\d-]+T[\d:.]+Z_[\w-]+$/;

/** Sorts as the history does, oldest first. */
export function placeOf({ at, id }: Pick<Outline, 'at' | 'id'>): string {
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

export function passes(outline: Outline, { from, before, status, host, project }: Query): boolean {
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
