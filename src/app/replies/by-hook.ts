import type { Reply } from '../../../schemas/reply';
import { NeedsError } from '../../domain/errors';
import { provenReply, putReplyBack } from '../../system/reply-queue';
import type { Context } from '../context/context';
import { claimReply, recordDelivery } from './carry';

export function describeReply({ id, dialogId, text }: Reply): string {
  const what = dialogId
    ? 'allowed your last request from their inbox, and added this note'
    : 'replied from their inbox';
  return `The person ${what} (${id}):\n${text}`;
}

/** Tells the first of these in a hook's output, which has room for one. The others come with later events. */
export function tellReply(context: Context, replies: Reply[], tell: (messages: string[]) => void): boolean {
  const reply = replies.find((each) => claimReply(context, each));
  if (!reply) return false;
  try {
    tell([describeReply(reply)]);
  } catch (error) {
    putReplyBack(context.env, reply.id);
    throw error;
  }
  recordDelivery(context, reply);
  return true;
}

/** What a wake points to. It comes from the state folder, never from the store. */
export function readProvenReply({ env, caller }: Context, id: string): Reply {
  const reply = provenReply(env, id);
  if (reply && (caller.sessionId === '' || caller.sessionId === reply.sessionId)) return reply;
  throw new NeedsError('not-found', `This host holds no reply ${id} for this session.`, 'Go on without it.');
}
