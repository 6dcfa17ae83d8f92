import * as z from 'zod/mini';
import { time } from './fields';
import { proofFields, stampFields } from './stamp';

/** What the person has seen of the sessions on one machine. Only that machine writes it. */
export const lookSchema = z.lazy(() =>
  z.looseObject({
    /** When they last had an inbox in front of them. */
    at: z.optional(time),
    /** The screens that they are at. Each counts up to `until`, unless it is renewed or left. */
    screens: z.optional(z.array(z.looseObject({ name: z.string(), until: time }))),
    /** A fingerprint of each failure and stall that it listed. A crash has no time, so this tells a new one. */
    troubles: z.array(z.string()),
    /** At `at`, they had read the turns of a session that ended no later than `upTo`, by its own host's clock. */
    read: z.array(z.looseObject({ host: z.string(), sessionId: z.string(), upTo: time, at: time })),
    ...proofFields,
    ...stampFields,
  }),
);
export type Look = z.infer<typeof lookSchema>;
