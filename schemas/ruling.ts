import * as z from 'zod/mini';
import { filePartSchema } from './evidence';
import { filled, storedEnum, time } from './fields';
import { NEED_ID } from './names';
import { checkoutSchema, needId } from './need';
import { proofFields } from './stamp';

/** In rising rank: the person's ruling beats an agent's, which beats the default. */
export const RULERS = ['default', 'agent', 'person'] as const;
export type Ruler = (typeof RULERS)[number];

export const LONGEST_WARNING_MS = 365 * 24 * 3600 * 1000;

export const RULING_ID = `${NEED_ID}-[0-9a-f]{12}`;

/** What the person had before them. The need's own record can be amended, or tampered with, afterwards. */
const ruledAskSchema = z.lazy(() =>
  z.looseObject({
    title: z.string(),
    /** The files that its diff changes, and the option that applies it. */
    paths: z.array(z.string()),
    applyOn: z.string(),
    host: z.string(),
    cwd: z.string(),
    checkout: z.optional(checkoutSchema),
  }),
);
export type RuledAsk = z.infer<typeof ruledAskSchema>;

/**
 * A ruling as it is stored. Every kind that chooses no whole option is written as a hold, with some of the optional
 * fields. `store/codec/ruling.ts` turns this into one variant for each kind, and the rest of the code uses those.
 */
export const rulingSchema = z.lazy(() =>
  z.looseObject({
    id: z.string().check(z.regex(new RegExp(`^${RULING_ID}$`), "must be the need's id, a dash and 12 hex digits")),
    /** The need's original id. With `needCreatedAt`, it identifies the need even after an id collision. */
    need: needId,
    needCreatedAt: time,
    /** The digest of the ask when it was ruled. If the ask changes, the ruling no longer applies. */
    digest: filled,
    /** Empty for a free-text answer and for a hold. */
    key: z.string(),
    note: z.string(),
    hold: z.boolean(),
    by: storedEnum(RULERS),
    at: time,
    host: filled,
    sessionId: z.string(),
    /** The person's earlier rulings that this host had. Absent from what release 1.0 stored. */
    inSight: z.optional(z.array(z.string())),
    /** The person withdrew the need. */
    withdraws: z.optional(z.boolean()),
    /** The option of which the person took a part. `only` is what they took, and `left` is the rest. */
    partOf: z.optional(z.string()),
    only: z.optional(z.array(filePartSchema)),
    left: z.optional(z.array(filePartSchema)),
    /** It ends the person's hold. */
    releases: z.optional(z.boolean()),
    /** Of a snooze: when it ends. One without it clears the snooze. */
    until: z.optional(time),
    /** Of a remark: the digest of the ask that it was made on. */
    of: z.optional(z.string()),
    /** Of a snooze or a release: how long after its end a default must wait. */
    warningMs: z.optional(z.int().check(z.minimum(0), z.maximum(LONGEST_WARNING_MS))),
    /** Makes it a remark, which decides nothing: `comment` or `snooze`. */
    type: z.optional(storedEnum(['comment', 'snooze'])),
    /** Of a default: the peers that could not be asked for the person's ruling first. */
    unreached: z.optional(z.array(z.string())),
    ask: z.optional(ruledAskSchema),
    ...proofFields,
  }),
);
export type RulingRecord = z.infer<typeof rulingSchema>;
