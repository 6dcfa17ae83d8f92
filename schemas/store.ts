import * as z from 'zod/mini';

/** The newest store format that this program reads and writes. */
export const FORMAT = 1;

export const storeSchema = z.looseObject({ format: z.int().check(z.gte(1, 'must be 1 or more')) });
