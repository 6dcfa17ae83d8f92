import * as z from 'zod/mini';
import { evidenceFileSchema, fileInputSchema } from './evidence';
import { characters, count, filled, singleLine, storedEnum, time, timeOrEmpty } from './fields';
import { LIMITS } from './limits';
import { KINDS, NEED_ID } from './names';
import { stampFields, writeSchema } from './stamp';

export const LEVELS = ['blocking', 'optional'] as const;
export const IMPACTS = ['low', 'medium', 'high'] as const;
export type Kind = (typeof KINDS)[number];
export type Impact = (typeof IMPACTS)[number];

export const needId = z.string().check(z.regex(new RegExp(`^${NEED_ID}$`), 'must look like 270105-0900-3fa2'));

const paneSchema = z.lazy(() =>
  z.looseObject({
    host: filled,
    paneId: z.string().check(z.regex(/^%\d+$/, 'must be a tmux pane id, such as %3')),
    loc: filled,
    sessionId: z.string(),
    cwd: filled,
    stampedAt: z.optional(timeOrEmpty),
    /** The tmux server's socket: a pane id is unique only on its server. */
    socket: z.optional(z.string()),
  }),
);
export type Pane = z.infer<typeof paneSchema>;

export const checkoutSchema = z.lazy(() =>
  z.looseObject({
    /** The top of the working tree; outside a repository, the asker's folder. */
    root: filled,
    /** The folder of the repository, which all its worktrees share. */
    repository: z.optional(filled),
    /** Each remote, as `owner/name` or a path. */
    remotes: z.optional(z.array(z.string())),
  }),
);
export type Checkout = z.infer<typeof checkoutSchema>;

const optionSchema = z.lazy(() =>
  z.looseObject({
    key: z.string().check(z.regex(/^[A-Za-z0-9_-]{1,32}$/, 'must be 1 to 32 letters, digits, "-" or "_"')),
    label: filled,
    consequence: filled,
  }),
);
export type Option = z.infer<typeof optionSchema>;

/** The optional keys are written once, by `add`. They lie beside `files` because a key in a file changes the digest. */
const evidenceSchema = z.lazy(() =>
  z.looseObject({
    files: z.array(evidenceFileSchema),
    note: z.string(),
    /** Why the diff was not plain. Its absence shows nothing: the test is run again on the files. */
    notPlain: z.optional(z.string()),
    /** The files whose real path is another. */
    links: z.optional(z.array(z.looseObject({ path: z.string(), target: z.string() }))),
    /** The existing files that were given as whole `content`. */
    overwrites: z.optional(z.array(z.string())),
    /** The files that the diff copies from. */
    copies: z.optional(z.array(z.string())),
  }),
);

export interface AskChange {
  field: string;
  from: string;
  to: string;
}

const amendedSchema = z.lazy(() =>
  z.looseObject({
    at: time,
    count,
    /** The last change of each field that has changed, newest first. */
    changes: z.array(z.looseObject({ field: z.string(), from: z.string(), to: z.string(), at: time })),
  }),
);

export const needSchema = z.lazy(() =>
  z.looseObject({
    id: needId,
    createdAt: time,
    pane: paneSchema,
    kind: storedEnum(KINDS),
    level: storedEnum(LEVELS),
    title: characters(LIMITS.titleCharacters).check(singleLine),
    why: filled,
    reversible: z.boolean(),
    impact: storedEnum(IMPACTS),
    options: z.array(optionSchema),
    recommendation: z.string(),
    default: z.string(),
    decideBy: timeOrEmpty,
    evidence: evidenceSchema,
    seenAt: timeOrEmpty,
    withdrawnAt: timeOrEmpty,
    /** The option that the diff belongs to. Absent means the recommendation. */
    applyOn: z.optional(z.string()),
    /** The name of the asker's repository, or of its folder where it has none. */
    project: z.optional(z.string()),
    /** The branch that was checked out when it was asked. */
    branch: z.optional(z.string()),
    /** Tells that project from others of the same name. */
    checkout: z.optional(checkoutSchema),
    /** The ruling that `seenAt` acknowledged. */
    seenRuling: z.optional(z.string()),
    /** The ids of the person's comments that the asker has been told. */
    seenComments: z.optional(z.array(z.string())),
    /** The need's original id, if it lost that id to an older need in a collision. */
    firstId: z.optional(needId),
    /** The current ids of the needs that lost this id in a collision. */
    displaced: z.optional(z.array(needId)),
    /** The asker's own name for the ask. Asking again under it, on this host, amends the need while it is open. */
    key: z.optional(z.string()),
    amended: z.optional(amendedSchema),
    /** It was filed by a release that proves rulings, so none on it dates from before its host's upgrade. */
    wantsProof: z.optional(z.boolean()),
    /** The last amendment or edit by hand. */
    lastEdit: z.optional(writeSchema),
    ...stampFields,
  }),
);
export type Need = z.infer<typeof needSchema>;

const text = z.optional(z.string());

/** What an asker writes. Every field is optional here, so that the rules can list all that is missing at once. */
export const askSchema = z.lazy(() =>
  z.strictObject({
    kind: z.optional(z.enum(KINDS)),
    level: z.optional(z.enum(LEVELS)),
    title: text,
    why: text,
    options: z.optional(z.array(z.strictObject({ key: text, label: text, consequence: text }))),
    recommendation: text,
    default: text,
    decideBy: text,
    applyOn: text,
    key: text,
    /** The paths of pictures. */
    attach: z.optional(z.array(z.string())),
    links: z.optional(z.array(z.string())),
    evidence: z.optional(z.strictObject({ files: z.optional(z.array(fileInputSchema)), note: text })),
  }),
);
export type Ask = z.infer<typeof askSchema>;
