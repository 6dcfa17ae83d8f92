import * as z from 'zod/mini';
import { count, filled, storedEnum, time } from './fields';
import { stampFields } from './stamp';

export const AGENT_STATES = ['idle', 'running', 'waiting', 'finished', 'failed', 'ended'] as const;
export type AgentState = (typeof AGENT_STATES)[number];

const text = z.optional(z.string());
const known = z.nullable(z.number());

/** The tool call that a dialog is about, so that its end closes this dialog and no other. */
const callFields = {
  tool: text,
  /** Digests of what the call works on, and of its whole input. A client may tell of only one. */
  subject: text,
  input: text,
  subagent: text,
};

const placementSchema = z.lazy(() =>
  z.looseObject({
    /** A fingerprint of the sub-states and the provider that were used. When either changes, the wait is sorted again. */
    basis: z.string(),
    subState: z.nullable(z.string()),
    notSorted: z.nullable(z.string()),
    /** Present while a request is under way, so that no other process repeats it. */
    placingSince: z.optional(time),
  }),
);
export type Placement = z.infer<typeof placementSchema>;

const waitSchema = z.lazy(() =>
  z.looseObject({
    type: storedEnum(['dialog', 'form', 'turn', 'report']),
    since: time,
    /** A last message, or the start of a dialog, without its credentials. */
    text: z.string(),
    options: z.array(z.string()),
    ...callFields,
    placement: z.optional(placementSchema),
    /** The record in dialogs/ that has all of it. */
    id: text,
    /** The dialog asks to approve a plan. Its `type` is `dialog`, as for a permission. */
    isPlan: z.optional(z.boolean()),
    /** A process waits to pass an answer from the inbox to the client. */
    isHeld: z.optional(z.boolean()),
    whyNotHeld: text,
    /** The client does not show it while a hook waits for its answer. */
    isHidden: z.optional(z.boolean()),
    /** Only on a form beside which the turn goes on: the client's ids of the questions that have no answer yet. */
    unanswered: z.optional(z.array(z.string())),
    /** Only where it is open in a second process with the session's id. */
    process: z.optional(processSchema),
  }),
);
export type Wait = z.infer<typeof waitSchema>;

/** A call whose dialog was answered from the inbox. How it ends shows whether the pane was first after all. */
const answeredCallSchema = z.lazy(() =>
  z.looseObject({
    id: filled,
    ...callFields,
    denied: z.optional(z.boolean()),
    picks: text,
  }),
);
export type AnsweredCall = z.infer<typeof answeredCallSchema>;

const processSchema = z.lazy(() =>
  z.looseObject({
    pid: count,
    /** With the pid, it tells this process from a later one. Empty where it could not be read. */
    startedAt: z.string(),
    /** The pid namespace. A sandbox has its own, in which the same pid means another process. */
    namespace: z.string(),
    /** The process is a daemon that runs many sessions, so a live pid does not show that this session is alive. */
    isShared: z.optional(z.boolean()),
  }),
);
export type AgentProcess = z.infer<typeof processSchema>;

const locationFields = () => ({
  pane: z.optional(z.looseObject({ paneId: z.string(), loc: z.string(), socket: text })),
  process: z.optional(processSchema),
  /** The file or socket by which the client gives this process's live status. */
  statusFile: text,
});

const quotaSchema = z.lazy(() =>
  z.looseObject({ window: z.string(), usedPercent: known, resetsAt: z.nullable(time), at: time }),
);
export type QuotaReading = z.infer<typeof quotaSchema>;

/** One side's message. Only the agent's last one, and those that are unread, are kept whole. */
const exchangeSchema = z.lazy(() =>
  z.looseObject({
    by: storedEnum(['person', 'agent']),
    at: time,
    text: z.string(),
    /** It ended a turn with no question, and this host has not learnt that the person has read it. */
    isUnread: z.optional(z.boolean()),
  }),
);
export type Exchange = z.infer<typeof exchangeSchema>;

/** What has changed in a checkout since a task began. `names` has the first few files. */
const changesSchema = z.lazy(() =>
  z.looseObject({ commits: count, files: count, added: count, removed: count, names: z.array(z.string()) }),
);
export type Changes = z.infer<typeof changesSchema>;

export const sessionSchema = z.lazy(() =>
  z.looseObject({
    id: filled,
    host: filled,
    agent: filled,
    /** What it last reported; null where only its status line has spoken. */
    state: z.nullable(storedEnum(AGENT_STATES)),
    since: time,
    /** Why it is `waiting`; or, while it awaits a verdict, the wait that stands if none comes. */
    wait: z.optional(waitSchema),
    /** A dialog or form that is open over whatever else it does. A subagent's can open after the turn has ended. */
    dialog: z.optional(waitSchema),
    /** Older dialogs that are open too. */
    earlierDialogs: z.optional(z.array(waitSchema)),
    answeredCalls: z.optional(z.array(answeredCallSchema)),
    /** When a dialog last ended. The client's live status follows a moment later. */
    dialogEndedAt: z.optional(time),
    /** Turns that the person did not start may go on, and leave its question standing. `message` ended the last one. */
    sideTurn: z.optional(z.looseObject({ isRunning: z.boolean(), message: text })),
    /** Digests of the prompts that its schedule will send. */
    scheduledPrompts: z.optional(z.array(z.string())),
    /** It was stopped, and the person has typed nothing since. Until they do, its client takes no prompt from a plugin. */
    wasInterrupted: z.optional(z.boolean()),
    /** The last calls that its client refused by itself, without their credentials. */
    refused: z.optional(z.array(z.looseObject({ at: time, tool: z.string(), text: z.string(), reason: z.string() }))),
    /** What a finished turn left behind. */
    after: z.optional(storedEnum(['working', 'parked'])),
    /** A provider has been asked for the verdict on this turn, and has not answered yet. */
    awaitsVerdict: z.optional(z.boolean()),
    /**
     * Turn check could not read the turn's last message. `state` is then `waiting` with no `wait`, so that a release
     * that does not know this key never calls the turn done.
     */
    isUnread: z.optional(z.boolean()),
    /** Its last message and the start of the person's last request, without their credentials. */
    message: text,
    request: text,
    /** The start of the last prompt that asked for something, which a mere "yes" does not. */
    task: text,
    /** The last few, oldest first. */
    exchanges: z.optional(z.array(exchangeSchema)),
    /** As of the end of its last turn. */
    changes: z.optional(changesSchema),
    /** When its last turn began. A stop names that turn by it. */
    turn: z.optional(time),
    /** The person's stop ended that turn. */
    wasStopped: z.optional(z.boolean()),
    /** It has met a rate limit. With `state: running`, its client tries again by itself. */
    limit: z.optional(z.looseObject({ resetsAt: z.optional(time) })),
    /** Another session has taken over its process, as after `/clear`. */
    isReplaced: z.optional(z.boolean()),
    cwd: z.string(),
    /** The repository and the branch of `cwd`, as of its start, its last prompt or its last change of folder. */
    project: text,
    branch: text,
    ...locationFields(),
    /** A second process with the session's id. The session goes on there when the first ends. */
    other: z.optional(z.looseObject(locationFields())),
    contextUsedPercent: z.optional(known),
    cost: z.optional(known),
    quota: z.optional(z.array(quotaSchema)),
    ...stampFields,
  }),
);
export type Session = z.infer<typeof sessionSchema>;
