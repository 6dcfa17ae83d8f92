import * as z from 'zod/mini';
import { filled, time } from './fields';
import { stampFields } from './stamp';

/** The name that one machine goes by. Two such records with one name show a clash that a host's record would hide. */
export const machineSchema = z.lazy(() =>
  z.looseObject({
    host: filled,
    seenAt: time,
    /** Its host was marked as stopped, and it has not ticked since. A record that does not say counts as stopped. */
    isStopped: z.optional(z.boolean()),
    ...stampFields,
  }),
);
export type Machine = z.infer<typeof machineSchema>;
