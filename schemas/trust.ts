import * as z from 'zod/mini';
import { filled, time } from './fields';
import { proofFields, stampFields } from './stamp';

export const SIGNED_ID = '[0-9a-f]{12}-[0-9a-f]{16}';

/** What a host says of its key. Anybody who can write to the store can change it, so it grants nothing. */
export const hostKeySchema = z.lazy(() =>
  z.looseObject({
    host: filled,
    /** Ed25519, as the 32 bytes in base64url. */
    publicKey: filled,
    /** Whose word it takes, so that the person can be told at once where theirs would not count. */
    trusts: z.array(z.looseObject({ host: filled, fingerprint: filled })),
    /** It has `trustStore`, so any host's rulings count there. */
    trustsStore: z.optional(z.boolean()),
    /** The X25519 key to which a reply for it is sealed, signed with `publicKey`. */
    sealing: z.optional(z.looseObject({ key: filled, signature: filled })),
    ...stampFields,
  }),
);
export type HostKey = z.infer<typeof hostKeySchema>;

/** An answer or a reply of the person's on its way to another host. */
export const signedSchema = z.lazy(() =>
  z.looseObject({
    /** A fingerprint of `subject`, then a random part. */
    id: z.string().check(z.regex(new RegExp(`^${SIGNED_ID}$`), 'must be 12 hex digits, a dash and 16 more')),
    from: filled,
    to: filled,
    /** The one dialog or session that it is for. */
    subject: filled,
    at: time,
    /** An answer as JSON, or a reply sealed for its host. */
    body: z.string(),
    ...proofFields,
  }),
);
export type Signed = z.infer<typeof signedSchema>;
