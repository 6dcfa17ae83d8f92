import * as z from 'zod/mini';
import { filePartSchema } from './evidence';
import { count, filled, time, timeOrEmpty } from './fields';
import { stampFields } from './stamp';

/** What a diff does not show of a file that it deletes, or whose mode it changes. */
const originalSchema = z.looseObject({ path: filled, mode: count, link: z.optional(filled) });
export type Original = z.infer<typeof originalSchema>;

/** What `apply` and `revert` did with a need's diff, for the hosts that cannot look at its files. */
export const applicationSchema = z.lazy(() =>
  z.looseObject({
    /** The need's first id and its time, as in a ruling. */
    need: filled,
    needCreatedAt: time,
    /** Empty until all that was chosen is in the files, and again once it is reverted. */
    appliedAt: timeOrEmpty,
    /** Present where only this part of the diff was applied. */
    only: z.optional(z.array(filePartSchema)),
    originals: z.array(originalSchema),
    /** The folders that `apply` made. */
    folders: z.array(filled),
    ...stampFields,
  }),
);
export type Application = z.infer<typeof applicationSchema>;
