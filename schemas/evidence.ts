import * as z from 'zod/mini';

/** One file of a need's evidence. Other tools write only `path` and `diff`. */
export const evidenceFileSchema = z.lazy(() =>
  z.looseObject({
    path: z.string().check(z.startsWith('/', 'must be an absolute path')),
    diff: z.string().check(z.minLength(1)),
    /** SHA-256 of the file's bytes when the need was added; empty where the file did not exist. */
    before: z.optional(z.string()),
    /** SHA-256 of the file's bytes once the diff is applied; empty where the diff deletes the file. */
    after: z.optional(z.string()),
  }),
);
export type EvidenceFile = z.infer<typeof evidenceFileSchema>;

/** One file as an asker gives it: a `diff`, one exact replacement (`old` and `new`), or the whole `content`. */
export const fileInputSchema = z.lazy(() =>
  z.strictObject({
    path: z.optional(z.string()),
    diff: z.optional(z.string()),
    old: z.optional(z.string()),
    new: z.optional(z.string()),
    content: z.optional(z.string()),
  }),
);
export type FileInput = z.infer<typeof fileInputSchema>;

/** A file of a diff, or some of its hunks, counted from 1. An unknown key might narrow it, so none is allowed. */
export const filePartSchema = z.lazy(() =>
  z.strictObject({ path: z.string(), hunks: z.optional(z.array(z.number())) }),
);
export type FilePart = z.infer<typeof filePartSchema>;
