import * as z from 'zod/mini';
import { filled, storedEnum, time } from './fields';
import { REPLY_ID } from './names';
import { proofFields, stampFields } from './stamp';

/** With its wording, a reply must fit in one hook's output. */
export const MOST_REPLY_CHARACTERS = 8000;

const clearSchema = z.lazy(() => z.looseObject({ reply: z.string(), ...proofFields }));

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
    /** Present where it is no text for the agent, but stops its turn or starts it again. A stop's `text` is its note. */
    order: z.optional(storedEnum(['stop', 'resume'])),
    /** `now` goes into a running turn, and `next-turn` starts none. Without it, the reply waits for a turn's end. */
    when: z.optional(storedEnum(['now', 'next-turn'])),
    /** It waits until then, for a rate limit to reset. */
    notBefore: z.optional(time),
    /** The entry of a board's queue that it hands out, and that its delivery takes off the board. */
    entry: z.optional(z.looseObject({ board: z.string(), key: z.string(), id: z.string() })),
    /** When the session's host took it for the person's. */
    acceptedAt: z.optional(time),
    deliveredAt: z.optional(time),
    /** When it came to the session's host too late to count. */
    expiredAt: z.optional(time),
    /** Why it is not delivered until the person says so: what it answered is not what the session asks now. */
    heldBack: z.optional(z.string()),
    /** The person's requests to take it back. Only one with proof stops it. */
    clears: z.optional(z.array(clearSchema)),
    /** When it was known to be taken back. Beside `deliveredAt`, the person has seen that this came too late. */
    clearedAt: z.optional(time),
    /** Why the last try failed. */
    failure: z.optional(z.string()),
    ...stampFields,
  }),
);
export type ReplyRecord = z.infer<typeof replySchema>;

/** What a reply is, as against what has become of it. */
export type ReplyContent = Pick<ReplyRecord, 'id' | 'host' | 'sessionId' | 'from' | 'at' | 'text'> &
  Pick<ReplyRecord, 'dialogId' | 'order' | 'when' | 'notBefore' | 'entry'>;

/** A reply as it travels, with its text as typed. */
export interface Reply extends ReplyContent, Pick<ReplyRecord, 'heldBack'> {
  /** For a stop, the turn that it is to end. */
  turn?: string | undefined;
  /** A digest of what the session had last said, and whether that was a question. */
  answers?: { turn: string; asks: boolean } | undefined;
  /** The text for the store, where it repeats something that its dialog masks. */
  masked?: string | undefined;
  /** Earlier replies that seemed lost, and that it was sent in place of. */
  replaces?: string[] | undefined;
}
