import * as z from 'zod/mini';
import { count, filled, singleLine, storedEnum, time } from './fields';
import { stampFields, writeFields, writeSchema } from './stamp';

export const SIDES = ['flow', 'user'] as const;
export const OWNERS = ['both', ...SIDES] as const;
export type Side = (typeof SIDES)[number];
export type Owner = (typeof OWNERS)[number];

export const lineSchema = z.lazy(() =>
  z.looseObject({
    board: filled,
    key: filled.check(singleLine),
    /** What `put` wrote, less the lines that `pop` has taken. The line's value is this, then each pushed entry. */
    value: z.string(),
    pushed: z.array(
      z.looseObject({
        text: z.string(),
        ...writeFields,
        /** Of an entry that began as a line of `value`: that put, and its place there. */
        from: z.optional(z.looseObject({ ...writeFields, place: count })),
        /** The write that last reworded it. */
        edit: z.optional(writeSchema),
      }),
    ),
    /** The ids of the entries, as the last move left them. */
    order: z.optional(z.looseObject({ at: time, ids: z.array(z.string()) })),
    about: z.string(),
    whose: storedEnum(OWNERS),
    by: storedEnum(SIDES),
    /** A tombstone, which keeps an offline copy from bringing the line back. */
    dropped: z.boolean(),
    /** When the line was added. The board is ordered by this. */
    placedAt: time,
    /** The write that set `value`, and how many lines have been popped from it since. */
    put: z.looseObject({ ...writeFields, popped: count }),
    /** The only host that may pop it. */
    popOn: z.optional(z.string()),
    /** Added to its item's revision, so that a key which passes from line to line never repeats a revision. */
    revisionBase: z.optional(count),
    ...stampFields,
  }),
);
export type Line = z.infer<typeof lineSchema>;

/** Who took an entry. Every host names it for the entry, so two that took the same one have a conflict. */
export const popSchema = z.lazy(() =>
  z.looseObject({ board: filled, key: filled, entry: z.string(), host: filled, sessionId: z.string(), ...stampFields }),
);
export type Pop = z.infer<typeof popSchema>;
