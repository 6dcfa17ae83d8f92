import * as z from 'zod/mini';
import { time } from './fields';
import { proofFields, stampFields } from './stamp';

/** The defaults that the person has looked at on one machine. Only that machine writes it, and it only grows. */
export const seenSchema = z.lazy(() =>
  z.looseObject({
    /** Defaults are counted from the earliest `since` of all machines, so that an upgrade brings up no old ones. */
    since: time,
    /** A hash for each default, with a space between. One text is far quicker to read than a list. */
    defaults: z.string(),
    ...proofFields,
    ...stampFields,
  }),
);
export type Seen = z.infer<typeof seenSchema>;
