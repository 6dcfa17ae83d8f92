import * as z from 'zod/mini';
import { count, time } from './fields';

const stampSchema = z.looseObject({
  at: time,
  host: z.string(),
  by: z.string(),
  /** For each writer, the revision of its last write that this version has seen. */
  vector: z.optional(z.record(z.string(), count)),
  /** The hash of the content when it was stamped. A record that no longer matches it was edited by hand. */
  hash: z.optional(z.string()),
});
export type Stamp = z.infer<typeof stampSchema>;

/** The fields that every mutable record carries. */
export const stampFields = { revision: z.optional(count), stamp: z.optional(stampSchema) };
export interface Stamped {
  revision?: number | undefined;
  stamp?: Stamp | undefined;
}

/** Names one write, so that a version vector can say whether it has seen it. */
export const writeFields = { at: time, writer: z.string(), revision: count };
export const writeSchema = z.object(writeFields);
export type Write = z.infer<typeof writeSchema>;

/** Signs a record as the person's, on one host at one time. It covers every field but the stamp. */
const proofSchema = z.lazy(() => z.looseObject({ host: z.string(), at: time, signature: z.string() }));
export type Proof = z.infer<typeof proofSchema>;

/** The field that every act of the person carries. */
export const proofFields = { proof: z.optional(proofSchema) };

export interface Provable extends Stamped {
  proof?: Proof | undefined;
}
