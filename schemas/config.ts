import * as z from 'zod/mini';
import { count, filled } from './fields';

const duration = z.string().check(z.regex(/^(\d+(\.\d+)?(ms|s|m|h|d|w))+$/, 'must be a duration such as 90s or 5m'));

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
});
export type Config = z.infer<typeof configSchema>;
