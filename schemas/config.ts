import * as z from 'zod/mini';
import { EVENT_TYPES, GATES, isHookedOn } from './event';
import { count, filled } from './fields';

const duration = z
  .string()
  .check(z.regex(/^(0|(\d+(\.\d+)?(ms|s|m|h|d|w))+)$/, 'must be a duration such as 90s or 5m'));

const HOOKABLE = [...EVENT_TYPES, ...GATES];
const isHookable = (on: string): boolean => HOOKABLE.some((type) => isHookedOn(on, type));
const hookSchema = z.strictObject({
  on: z.string().check(z.refine(isHookable, `matches none of ${HOOKABLE.join(', ')}`)),
  run: filled,
});

const urlOrEmpty = z.string().check(z.regex(/^(https?:\/\/\S+)?$/, 'must begin with http:// or https://'));

const turnCheckSchema = z.strictObject({
  provider: z._default(z.enum(['builtin', 'chat', 'evaluate', 'off']), 'builtin'),
  url: z._default(urlOrEmpty, ''),
  model: z._default(z.string(), ''),
  /** The name of the variable that holds the key, never the key itself. */
  keyEnv: z._default(z.string().check(z.regex(/^([A-Za-z_]\w{0,63})?$/, 'must be the name of a variable')), ''),
});
export type TurnCheck = z.infer<typeof turnCheckSchema>;

export const configSchema = z.strictObject({
  dir: z.optional(z.string()),
  host: z.optional(z.string()),
  peers: z._default(z.array(filled), []),
  agentsMayRule: z._default(z.array(z.enum(['edit', 'choice'])), []),
  minDeadline: z._default(duration, '5m'),
  schemaPaths: z._default(z.array(filled), []),
  impact: z.prefault(
    z.strictObject({
      highFiles: z._default(count, 10),
      highLines: z._default(count, 500),
      mediumFiles: z._default(count, 2),
      mediumLines: z._default(count, 50),
    }),
    {},
  ),
  hooks: z._default(z.array(hookSchema), []),
  turnCheck: z.prefault(turnCheckSchema, {}),
  jump: z.prefault(z.strictObject({ remote: z._default(z.string(), '') }), {}),
});
export type Config = z.infer<typeof configSchema>;
