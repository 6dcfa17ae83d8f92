import type { Reply, ReplyRecord } from '../../../schemas/reply';
import { sha256 } from '../../domain/hash';
import { progressOf } from '../../domain/merge/reply-merger';
import { projectOf } from '../../domain/projects';
import { iso } from '../../domain/time';
import { REPLIES } from '../../store/kinds/replies';
import { update, withCollection } from '../../store/records/update';
import { uniqueWord } from '../../system/files/atomic-write';
import { saveReply } from '../../system/state/reply-queue';
import type { Context } from '../context/context';
import { readSession } from '../sessions/records';
import { shownReply } from '../sessions/replies';

type Progress = Pick<
  ReplyRecord,
  'acceptedAt' | 'deliveredAt' | 'expiredAt' | 'heldBack' | 'clears' | 'clearedAt' | 'failure'
>;

export function newReply(context: Context, fields: Omit<Reply, 'id' | 'at'>): Reply {
  return { id: `r-${sha256(uniqueWord()).slice(0, 12)}`, at: iso(context.now()), ...fields };
}

/** Writes all of the reply each time, as its record may not have arrived yet, or may have been changed. */
export function recordReply(context: Context, reply: Omit<Reply, 'heldBack'>, progress: Progress = {}): ReplyRecord {
  const shown = { ...shownReply(reply), ...progress };
  const signer = { by: 'person', now: context.now(), startsOver: true };
  const session = readSession(context, reply.sessionId, reply.host);
  const project = session && { project: projectOf(session) };
  const written = withCollection(context.store, REPLIES, (collection) =>
    update<ReplyRecord>(collection, reply.id, signer, (record) => ({
      ...project,
      ...record,
      ...shown,
      ...progressOf(record ?? {}, shown),
    })),
  );
  return written ?? shown;
}

/** Queues a reply for a session of this host. The caller must have proof that it is the person's. */
export function acceptReply(context: Context, reply: Reply): ReplyRecord {
  saveReply(context.env, reply, 'queued');
  return recordReply(context, reply, { acceptedAt: iso(context.now()) });
}

/** Keeps a reply from its session until the person sends it anyway. The caller must have taken it from the queue, or be its author. */
export function keepBack(context: Context, reply: Reply, heldBack: string): ReplyRecord {
  saveReply(context.env, { ...reply, heldBack }, 'held');
  return recordReply(context, reply, { heldBack });
}
