import * as z from 'zod/mini';
import { characters, singleLine, storedEnum } from './fields';
import { LIMITS } from './limits';
import { KINDS } from './names';
import { stampFields } from './stamp';

const ID_RULE = 'must be a lower-case letter, then letters, digits or dashes, 32 at most';

const subStateSchema = z.lazy(() =>
  z.looseObject({
    id: z.string().check(z.regex(/^[a-z][a-z0-9-]{0,31}$/, ID_RULE)),
    name: characters(LIMITS.subStateName).check(singleLine),
    /** What the classifier reads. */
    description: characters(LIMITS.subStateDescription),
    parent: z._default(storedEnum(['waiting']), 'waiting'),
    /** The kinds of need that go to this column by rule. */
    kinds: z.optional(z.array(storedEnum(KINDS))),
    /** The projects whose asks go to this column, whatever their kind. */
    projects: z.optional(
      z.array(characters(255).check(singleLine)).check(z.maxLength(50, 'has more than 50 projects')),
    ),
  }),
);
export type SubState = z.infer<typeof subStateSchema>;

export const subStateSetSchema = z.lazy(() =>
  z.looseObject({
    /** The first is the default. None means that the set is cleared. */
    states: z
      .array(subStateSchema)
      .check(z.maxLength(LIMITS.subStates, `has more than ${LIMITS.subStates} sub-states`)),
    /** What the last write did, in words. */
    change: z.optional(z.string()),
    ...stampFields,
  }),
);
export type SubStateSet = z.infer<typeof subStateSetSchema>;

/** A sub-state as a person or an agent writes it. */
export const subStateInputSchema = z.lazy(() =>
  z.strictObject({
    id: z.optional(z.string()),
    name: z.optional(z.string()),
    description: z.optional(z.string()),
    parent: z.optional(z.enum(['waiting'])),
    kinds: z.optional(z.array(z.enum(KINDS))),
    projects: z.optional(z.array(z.string())),
  }),
);
export type SubStateInput = z.infer<typeof subStateInputSchema>;
