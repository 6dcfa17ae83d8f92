import * as z from 'zod/mini';
import { count, filled, singleLine, time } from './fields';
import { stampFields, writeFields } from './stamp';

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
    pushed: z.array(z.looseObject({ text: z.string(), ...writeFields })),
    about: z.string(),
    whose: z.enum(OWNERS),
    by: z.enum(SIDES),
    /** A tombstone, which keeps an offline copy from bringing the line back. */
    dropped: z.boolean(),
    /** When the line was added. The board is ordered by this. */
    placedAt: time,
    /** The write that set `value`, and how many lines have been popped from it since. */
    put: z.looseObject({ ...writeFields, popped: count }),
    ...stampFields,
  }),
);
export type Line = z.infer<typeof lineSchema>;
