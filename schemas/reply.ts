import * as z from 'zod/mini';
import { filled, time } from './fields';
import { stampFields } from './stamp';

export const REPLY_ID = 'r-[0-9a-f]{12}';

/** What the person said to a session. It is for showing only: no text is ever taken from this record to an agent. */
export const replySchema = z.lazy(() =>
  z.looseObject({
    id: z.string().check(z.regex(new RegExp(`^${REPLY_ID}$`), 'must be "r-" and 12 hex digits')),
    /** The session's host. */
    host: filled,
    sessionId: filled,
    /** The session's project. */
    project: z.optional(z.string()),
    /** The host on which the person wrote it. */
    from: filled,
    at: time,
    /** With secrets masked. */
    text: z.string(),
    /** Present where it is the note of an answer to this dialog. */
    dialogId: z.optional(z.string()),
    /** When the session's host took it for the person's. */
    acceptedAt: z.optional(time),
    deliveredAt: z.optional(time),
    /** When the person took it back, or cleared it as undelivered. */
    clearedAt: z.optional(time),
    /** Why the last try failed. */
    failure: z.optional(z.string()),
    ...stampFields,
  }),
);
export type ReplyRecord = z.infer<typeof replySchema>;

/** A reply as it travels, with its text as typed. */
export type Reply = Pick<ReplyRecord, 'id' | 'host' | 'sessionId' | 'from' | 'at' | 'text' | 'dialogId'>;
