// The operations by which the person follows and steers sessions.

import * as z from 'zod/mini';
import { sessionOn } from '../../domain/sessions/rows';
import { showSession } from '../dialogs/show';
import { markRead } from '../status/looks';
import { dismissSession, snoozeSession, undismissSession } from '../status/put-off';
import { handOut, type ManyOptions, replyToMany, resumeSession, stopSession, workFor } from '../steering/orders';
import { clearReply, listReplies, type ReplyOptions, replyToSession, sendAnyway } from '../steering/reply';
import { showChanges } from '../steering/review';
import { byId, flag, ifUntil, nothing, operation, snoozeFields, text } from './operation';

const sessionFields = { id: z.string(), host: text };

export const SESSIONS = {
  show: operation({
    input: byId,
    run: (context, { id }) => showSession(context, id),
    route: { at: 'GET /sessions/:id' },
  }),

  snooze: operation({
    input: z.strictObject({ id: z.string(), ...snoozeFields, ifUntil, host: text, since: text }),
    who: { person: 'snooze' },
    run: (context, { id, host, ...options }) => snoozeSession(context, sessionOn({ id, host }), options),
    route: { at: 'POST /sessions/:id/snooze' },
  }),

  /** Marks these sessions' finished turns as read; without `sessions`, all. */
  read: operation({
    input: z.strictObject({ sessions: z.optional(z.array(z.strictObject({ ...sessionFields, since: text }))) }),
    who: { person: 'mark a turn as read' },
    run: (context, { sessions }) => markRead(context, sessions),
    route: { at: 'POST /sessions/read' },
  }),

  /** As `needs show --diff`. While it is `pending`, ask again with its `request`. */
  diff: operation({
    input: z.strictObject({ ...sessionFields, request: text }),
    who: { person: "look at a session's changes" },
    run: (context, input) => showChanges(context, sessionOn(input), input.request),
    route: { at: 'POST /sessions/:id/diff' },
  }),

  /** As `needs stop`, but it does not wait for the turn to end. */
  stop: operation({
    input: z.strictObject({ ...sessionFields, note: text, turn: text }),
    who: { person: 'stop a session' },
    run: (context, input) => stopSession(context, sessionOn(input), input),
    route: { at: 'POST /sessions/:id/stop' },
  }),

  resume: operation({
    input: z.strictObject(sessionFields),
    who: { person: 'resume a session' },
    run: (context, input) => resumeSession(context, sessionOn(input)),
    route: { at: 'POST /sessions/:id/resume' },
  }),

  /** The entry of each queue that `handOut` would give it. */
  work: operation({
    input: z.strictObject(sessionFields),
    run: (context, input) => ({ entries: workFor(context, sessionOn(input)).entries }),
    route: { at: 'GET /sessions/:id/work' },
  }),

  /** `entry` is a `digest` from `work`. */
  handOut: operation({
    input: z.strictObject({ ...sessionFields, entry: z.string() }),
    who: { person: 'hand out work' },
    run: (context, input) => handOut(context, sessionOn(input), input.entry),
    route: { at: 'POST /sessions/:id/hand-out' },
  }),

  /** An agent may dismiss its own session. */
  dismiss: operation({
    input: z.strictObject({ id: z.string(), host: text, since: text, clear: flag }),
    run: (context, { clear, since, ...session }) =>
      (clear ? undismissSession : dismissSession)(context, sessionOn(session), since),
    route: { at: 'POST /sessions/:id/dismiss' },
  }),
};

export const REPLIES = {
  /** As `needs reply`. Only the person's script may. */
  send: operation({
    input: z.strictObject({ id: z.string(), host: text, text: z.string(), question: text, now: flag, atReset: flag }),
    who: { person: 'reply to a session' },
    run: (context, { id, host, text, ...options }) => replyToSession(context, sessionOn({ id, host }), text, options),
    route: { at: 'POST /sessions/:id/reply' },
    method: (call) => (session: string, text: string, options?: ReplyOptions) =>
      call({ id: session, host: undefined, text }, options),
  }),

  /** As `needs reply --all`. With `sessions`, to those. */
  sendAll: operation({
    input: z.strictObject({
      text: z.string(),
      project: text,
      now: flag,
      sessions: z.optional(z.array(z.strictObject({ ...sessionFields, question: text }))),
    }),
    who: { person: 'reply to a session' },
    run: (context, { text, ...options }) => replyToMany(context, text, options),
    route: { at: 'POST /replies' },
    method: (call) => (text: string, options?: ManyOptions) => call({ text }, options),
  }),

  /** As `needs reply --send`: for a reply that was kept back. */
  sendAnyway: operation({
    input: z.strictObject({ id: z.string(), question: text }),
    who: { person: 'send a reply' },
    run: (context, { id, ...options }) => sendAnyway(context, id, options),
    route: { at: 'POST /replies/:id/send' },
  }),

  /** Oldest first, delivered ones too. */
  list: operation({ input: nothing, run: listReplies }),

  /** As `needs reply --clear`. */
  clear: operation({
    input: byId,
    who: { person: 'clear a reply' },
    run: (context, { id }) => clearReply(context, id),
    route: { at: 'POST /replies/:id/clear' },
  }),
};
