import * as z from 'zod/mini';
import { count, filled, time } from './fields';
import { checkoutSchema } from './need';
import { proofFields, stampFields } from './stamp';

export const RULE_ID = '[0-9a-f]{8}';

/** The person's standing allow for a command's first words, or for an MCP tool. */
export const ruleSchema = z.lazy(() =>
  z.looseObject({
    id: z.string().check(z.regex(new RegExp(`^${RULE_ID}$`), 'must be 8 hex digits')),
    words: z.array(z.string()).check(z.minLength(1)),
    project: filled,
    /** A checkout of that project, which tells it from another of the same name. */
    place: z.optional(z.looseObject({ host: filled, cwd: filled, checkout: checkoutSchema })),
    until: time,
    /** The latest `until` that any version has had. The record stays that long, so that none of those can come back. */
    keptUntil: time,
    isRemoved: z.optional(z.boolean()),
    ...proofFields,
    ...stampFields,
  }),
);
export type Rule = z.infer<typeof ruleSchema>;

/** How many dialogs of one host the rules have answered. Only that host writes it. */
export const tallySchema = z.lazy(() =>
  z.looseObject({
    byRule: z.record(z.string(), count),
    /** For the last day, by the start of each hour. */
    byHour: z.record(z.string(), count),
    ...stampFields,
  }),
);
export type Tally = z.infer<typeof tallySchema>;
