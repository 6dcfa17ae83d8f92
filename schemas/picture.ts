import * as z from 'zod/mini';
import { time } from './fields';

export const PICTURE_HASH = '[0-9a-f]{64}';

export const pictureSchema = z.lazy(() =>
  z.looseObject({
    /** SHA-256 of the picture's bytes. */
    hash: z.string().check(z.regex(new RegExp(`^${PICTURE_HASH}$`), 'must be 64 hex digits')),
    /** For each need that has shown it, whether it still does. */
    uses: z.record(z.string(), z.looseObject({ isShown: z.boolean(), at: time })),
    /** The bytes in base64. Empty once no need shows it. */
    data: z.string(),
  }),
);
export type PictureRecord = z.infer<typeof pictureSchema>;
