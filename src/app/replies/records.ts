import type { Reply, ReplyRecord } from '../../../schemas/reply';
import { sha256 } from '../../domain/hash';
import { projectOf } from '../../domain/projects';
import { redactedStart } from '../../domain/sessions/excerpt';
import { iso } from '../../domain/time';
import { REPLIES } from '../../store/kinds/replies';
import { Collection } from '../../store/records/collection';
import { update, withCollection } from '../../store/records/update';
import { uniqueWord } from '../../system/atomic-write';
import { enqueueReply } from '../../system/reply-queue';
import type { Context } from '../context/context';
import { readSession } from '../sessions/records';

/** With its wording, a reply must fit in one hook's output. */
export const MOST_REPLY_CHARACTERS = 8000;

type Progress = Pick<ReplyRecord, 'acceptedAt' | 'deliveredAt' | 'clearedAt' | 'failure'>;

export function newReply(context: Context, fields: Omit<Reply, 'id' | 'at'>): Reply {
  return { id: `r-${sha256(uniqueWord()).slice(0, 12)}`, at: iso(context.now()), ...fields };
}

export function readReply({ store }: Context, id: string): ReplyRecord | undefined {
  return new Collection(store, REPLIES).read(id).record;
}

/** Writes all of the reply each time, as its record may not have arrived yet, or may have been changed. */
export function recordReply(context: Context, reply: Reply, progress: Progress = {}): ReplyRecord {
  const shown = { ...reply, text: redactedStart(reply.text, MOST_REPLY_CHARACTERS), ...progress };
  const signer = { by: 'person', now: context.now(), startsOver: true };
  const session = readSession(context, reply.sessionId, reply.host);
  const project = session && { project: projectOf(session) };
  const written = withCollection(context.store, REPLIES, (collection) =>
    update<ReplyRecord>(collection, reply.id, signer, (record) => ({ ...project, ...record, ...shown })),
  );
  return written ?? shown;
}

/** Queues a reply for a session of this host. The caller must have proof that it is the person's. */
export function acceptReply(context: Context, reply: Reply): ReplyRecord {
  enqueueReply(context.env, reply);
  return recordReply(context, reply, { acceptedAt: iso(context.now()) });
}
