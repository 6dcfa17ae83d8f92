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

/** The name of the variable that contains a key, never the key itself. */
const variableName = z._default(
  z.string().check(z.regex(/^([A-Za-z_]\w{0,63})?$/, 'must be the name of a variable')),
  '',
);

const turnCheckSchema = z.strictObject({
  provider: z._default(z.enum(['builtin', 'chat', 'evaluate', 'off']), 'builtin'),
  url: z._default(urlOrEmpty, ''),
  model: z._default(z.string(), ''),
  keyEnv: variableName,
  /** For one question, retries included. A local model must load before its first answer. */
  timeout: z._default(duration.check(z.regex(/[1-9]/, 'must be more than 0')), '2m'),
});
export type TurnCheck = z.infer<typeof turnCheckSchema>;

const topicUrl = z.regex(
  /^(https?:\/\/[^\s/]+\/(\S+\/)?[\w-]{1,64}\/?)?$/,
  'must be a server and a topic, such as https://ntfy.sh/my-topic',
);

export const QUIET_HOURS = /^((?:[01]?\d|2[0-3]):[0-5]\d) ?[-–] ?((?:[01]?\d|2[0-3]):[0-5]\d)(?: (\S+))?$/;

function hasKnownZone(hours: string): boolean {
  const timeZone = QUIET_HOURS.exec(hours)?.[3];
  try {
    return timeZone === undefined || Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}

const quietHours = z.string().check(
  z.refine((hours) => hours === '' || QUIET_HOURS.test(hours), 'must be two times, such as 22:00-07:00'),
  z.refine(hasKnownZone, 'must end in a time zone such as Europe/Berlin, or in none'),
);

const notifySchema = z.strictObject({
  ntfy: z.prefault(
    z.strictObject({
      url: z._default(z.string().check(topicUrl), ''),
      tokenEnv: variableName,
      dailyLimit: z._default(z.int().check(z.minimum(10, 'must be at least 10')), 250),
    }),
    {},
  ),
  desktop: z._default(z.boolean(), false),
  /** How long an ask must stay open before a notice is sent. */
  delay: z._default(duration, '10s'),
  beforeDefault: z._default(duration, '15m'),
  quietHours: z._default(quietHours, ''),
  /** A notice also has the command or the question, which then leaves the machine. */
  details: z._default(z.boolean(), false),
});

export const SERVE_PORT = 7466;

export const configSchema = z.strictObject({
  dir: z.optional(z.string()),
  host: z.optional(z.string()),
  peers: z._default(z.array(filled), []),
  agentsMayRule: z._default(z.array(z.enum(['edit', 'choice'])), []),
  trustStore: z._default(z.boolean(), false),
  minDeadline: z._default(duration, '5m'),
  schemaPaths: z._default(z.array(filled), []),
  plainPaths: z._default(z.array(filled), []),
  guardedPaths: z._default(z.array(filled), []),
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
  notify: z.prefault(notifySchema, {}),
  /** Where the person reaches the web page, for the links in notices and for a proxy. */
  serve: z.prefault(z.strictObject({ url: z._default(urlOrEmpty, '') }), {}),
  jump: z.prefault(z.strictObject({ remote: z._default(z.string(), '') }), {}),
});
export type Config = z.infer<typeof configSchema>;
