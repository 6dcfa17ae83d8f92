import type { Reply } from '../../../schemas/reply';
import type { Signed } from '../../../schemas/trust';
import { orNothing } from '../../domain/errors';
import { isReplyId } from '../../domain/sessions/reply-id';
import { iso } from '../../domain/time';
import { unseal } from '../../system/keys';
import type { Context } from '../context/context';
import { readReply } from '../sessions/replies';
import { isFresh, subjectOfReply, takeSigned } from '../trust/signed';
import { acceptReply, recordReply } from './records';

function opened({ env }: Context, { body }: Signed): Reply | undefined {
  const reply = orNothing<Reply>(() => JSON.parse(unseal(env, body) ?? ''));
  return reply && isReplyId(reply.id) ? reply : undefined;
}

/** Queues the replies that trusted hosts have signed for a session of this one. */
export function acceptSignedReplies(context: Context, sessionId: string): void {
  for (const signed of takeSigned(context, subjectOfReply(sessionId))) {
    const reply = opened(context, signed);
    const record = reply && readReply(context, reply.id);
    // The state folder, which knows what was taken, may have come back from a backup.
    if (!reply || record?.deliveredAt || record?.expiredAt) continue;
    if (isFresh(signed, context.now())) acceptReply(context, reply);
    else recordReply(context, reply, { expiredAt: iso(context.now()) });
  }
}
