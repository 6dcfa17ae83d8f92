import { REPLY_ID, type ReplyRecord, replySchema } from '../../../schemas/reply';
import { replyMerger } from '../../domain/merge/mergers';
import { endOfReply } from '../../domain/sessions/replies';
import { millis, WEEK } from '../../domain/time';
import type { StampedKind } from '../records/update';

export const REPLIES: StampedKind<ReplyRecord> = {
  folder: 'replies',
  extension: '.json',
  name: REPLY_ID,
  schema: replySchema,
  merger: replyMerger,
  nameOf: ({ id }) => id,
  // An undelivered one stays until the person has cleared it.
  expiresAt: (reply) => (endOfReply(reply) ? millis(reply.at) + 13 * WEEK : undefined),
};
