import { LIMITS } from '../../../schemas/limits';
import type { Reply } from '../../../schemas/reply';
import { NeedsError } from '../../domain/errors';
import { provenReply, putReplyBack } from '../../system/reply-queue';
import type { Context } from '../context/context';
import { claimReply, isDeliverable, recordDelivery } from './carry';

export function describeReply({ id, dialogId, text }: Reply): string {
  const what = dialogId
    ? 'allowed your last request from their inbox, and added this note'
    : 'replied from their inbox';
  return `The person ${what} (${id}):\n${text}`;
}

/** Tells as many of these as fit in a hook's output. The others come with later events. */
export function tellReplies(context: Context, replies: Reply[], tell: (messages: string[]) => void): boolean {
  let room = LIMITS.hookCharacters;
  const told = replies.filter((reply) => {
    const isTold = describeReply(reply).length < room && claimReply(context, reply);
    if (isTold) room -= describeReply(reply).length + 1;
    return isTold;
  });
  if (told.length === 0) return false;
  try {
    tell(told.map(describeReply));
  } catch (error) {
    for (const { id } of told) putReplyBack(context.env, id);
    throw error;
  }
  for (const reply of told) recordDelivery(context, reply);
  return true;
}

/** What a wake points to. It comes from the state folder, never from the store. */
export function readProvenReply(context: Context, id: string): Reply {
  const { env, caller } = context;
  const queued = provenReply(env, id, ['queued']);
  const reply = queued && isDeliverable(context, queued) ? queued : provenReply(env, id, ['taken', 'delivered']);
  if (reply && (caller.sessionId === '' || caller.sessionId === reply.sessionId)) {
    const { answers: _answers, replaces: _replaces, masked: _masked, ...told } = reply;
    return told;
  }
  throw new NeedsError('not-found', `This host holds no reply ${id} for this session.`, 'Go on without it.');
}
