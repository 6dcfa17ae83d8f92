import * as z from 'zod/mini';
import { filled, storedEnum, time } from './fields';
import { proofFields, stampFields } from './stamp';

export const HEALTHS = ['alive', 'dead', 'unknown'] as const;
export type Health = (typeof HEALTHS)[number];

/** A session's latest tool call. `summary` is masked. */
const activitySchema = z.lazy(() =>
  z.looseObject({ tool: z.string(), summary: z.string(), since: time, isRunning: z.boolean() }),
);
export type Activity = z.infer<typeof activitySchema>;

const stallSchema = z.lazy(() => z.looseObject({ cause: storedEnum(['silent', 'looping']), since: time }));
export type Stall = z.infer<typeof stallSchema>;

export const observationSchema = z.looseObject({
  health: storedEnum(HEALTHS),
  /** The time of the session report that this observation is about. A later report makes it obsolete. */
  of: time,
  /** The status that the client itself gives, if that is newer than the report. */
  live: z.optional(
    z.looseObject({
      status: storedEnum(['busy', 'waiting', 'idle']),
      since: time,
      waitingFor: z.string(),
      hasFailed: z.optional(z.boolean()),
      /** With `hasFailed`: the start of the error, masked, and when a limit that it met will reset. */
      error: z.optional(z.string()),
      resetsAt: z.optional(time),
    }),
  ),
  activity: z.optional(activitySchema),
  stalled: z.optional(stallSchema),
});
export type Observation = z.infer<typeof observationSchema>;

/** What a host's `tick` last saw of its own sessions. */
export const hostSchema = z.lazy(() =>
  z.looseObject({
    host: filled,
    publishedAt: time,
    /** The version of `needs` that it runs. Releases 1.0 and 1.1 wrote none. */
    version: z.optional(z.string()),
    /** A fingerprint of the ntfy topic that it sends to, so that hosts which share one do not all send. */
    ntfy: z.optional(z.string()),
    sessions: z.array(z.extend(observationSchema, { id: filled })),
    /** Its open needs, so that another host can tell when one has not arrived. */
    open: z.optional(z.array(z.string())),
    /** It has a git peer, which gets its heartbeat less often. */
    overGit: z.optional(z.boolean()),
    /** Why its own hooks may have missed a wait. */
    blind: z.optional(z.string()),
    /** The id of the machine that wrote this. */
    machine: z.optional(z.string()),
    /** Another machine goes by the same name, so this record speaks for only one of them. */
    hasTwin: z.optional(z.boolean()),
    ...stampFields,
  }),
);
export type Host = z.infer<typeof hostSchema>;

/** A workspace that was set to stopped or running, or a session that was dismissed. */
export const overrideSchema = z.lazy(() =>
  z.looseObject({
    type: storedEnum(['workspace', 'dismissal']),
    host: filled,
    /** A tmux session, or empty for the whole host; for a dismissal, the session's id. */
    target: z.string(),
    /** `stopped` or `running`; for a dismissal, the mark that was dismissed. */
    state: filled,
    /** For a dismissal, the time of the report that it clears. */
    of: z.optional(time),
    /** For a stop, the workspace's last heartbeat and last report or ask, by its own clock. A later one ends the stop. */
    heard: z.optional(z.looseObject({ tick: time, report: time })),
    ...proofFields,
    ...stampFields,
  }),
);
export type Override = z.infer<typeof overrideSchema>;
