import * as z from 'zod/mini';
import { filled, time } from './fields';
import { stampFields } from './stamp';

export const SIGNED_ID = '[0-9a-f]{12}-[0-9a-f]{16}';

/** What a host says of its key. Anybody who can write to the store can change it, so it grants nothing. */
export const hostKeySchema = z.lazy(() =>
  z.looseObject({
    host: filled,
    /** Ed25519, as the 32 bytes in base64url. */
    publicKey: filled,
    /** Whose answers it takes, so that one which it would not take can be refused at once. */
    trusts: z.array(z.looseObject({ host: filled, fingerprint: filled })),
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
    /** JSON, kept as text so that the signed bytes stay as they are. */
    body: z.string(),
    signature: filled,
  }),
);
export type Signed = z.infer<typeof signedSchema>;
