import * as z from 'zod/mini';
import { filled, time } from './fields';
import { proofFields, stampFields } from './stamp';

/** The person has put off a waiting session. A need's snooze lies among its rulings. */
export const snoozeSchema = z.lazy(() =>
  z.looseObject({
    host: filled,
    sessionId: filled,
    /** A fingerprint of each thing that it waited for. Any other wait ends the snooze. */
    waits: z.array(z.string()),
    until: time,
    /** It was ended by hand, at `until`. */
    cleared: z.optional(z.boolean()),
    ...proofFields,
    ...stampFields,
  }),
);
export type SessionSnooze = z.infer<typeof snoozeSchema>;
