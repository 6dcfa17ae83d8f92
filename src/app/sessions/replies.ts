import { MOST_REPLY_CHARACTERS, type Reply, type ReplyRecord } from '../../../schemas/reply';
import { by } from '../../domain/order';
import { redactedStart } from '../../domain/sessions/excerpt';
import { endOfReply } from '../../domain/sessions/replies';
import { iso, millis } from '../../domain/time';
import { type IndexedFolder, readIndexed } from '../../store/index/settled-index';
import { REPLIES } from '../../store/kinds/replies';
import { doubtAbout } from '../../store/proof/proof';
import { Collection } from '../../store/records/collection';
import { provenReply, repliesAt } from '../../system/state/reply-queue';
import type { Context } from '../context/context';

/** As a record has it. */
export function shownReply({
  id,
  host,
  sessionId,
  from,
  at,
  text,
  masked,
  dialogId,
}: Omit<Reply, 'heldBack'>): ReplyRecord {
  return { id, host, sessionId, from, at, text: redactedStart(masked ?? text, MOST_REPLY_CHARACTERS), dialogId };
}

export function readReply({ store }: Context, id: string): ReplyRecord | undefined {
  return new Collection(store, REPLIES).read(id).record;
}

export const CLEAR = 'clear';

/** The person has taken it back, here or on a host that is trusted. */
export function isTakenBack({ store }: Context, record: ReplyRecord | undefined): boolean {
  const isProven = (clear: NonNullable<ReplyRecord['clears']>[number]): boolean =>
    clear.reply === record?.id && doubtAbout(store, CLEAR, clear) === undefined;
  return record?.clears?.some(isProven) ?? false;
}

/** The records, put right by the state folder, which knows the text and the fate of this host's replies for certain. */
export function asKnownHere(context: Context, records: readonly ReplyRecord[]): ReplyRecord[] {
  const { env, store } = context;
  const known = new Map(records.map((record) => [record.id, record]));
  for (const record of records.filter((each) => !endOfReply(each))) {
    const [sent, delivered] = (['sent', 'delivered'] as const).map((stage) => provenReply(env, record.id, [stage]));
    const clears = isTakenBack(context, record) ? record.clears : undefined;
    const deliveredAt = record.deliveredAt ?? (delivered && record.at);
    known.set(record.id, { ...record, ...(sent && shownReply(sent)), clears, deliveredAt });
  }
  for (const reply of [...repliesAt(env, 'queued'), ...repliesAt(env, 'held')]) {
    const record = known.get(reply.id) ?? readReply(context, reply.id);
    // The queue is the machine's, and may hold replies of another store.
    if (!record && reply.host !== store.host && reply.from !== store.host) continue;
    const { acceptedAt = reply.at, failure, project } = record ?? {};
    const clearedAt = isTakenBack(context, record) ? iso(context.now()) : undefined;
    known.set(reply.id, { ...shownReply(reply), project, acceptedAt, failure, heldBack: reply.heldBack, clearedAt });
  }
  return [...known.values()].sort(by(({ at }) => millis(at)));
}

interface ReplyOutline {
  at: string;
  id: string;
  status: string;
  host: string;
  project: string | null;
}

function outlineOf(reply: ReplyRecord): ReplyOutline | undefined {
  const { id, at, host, project } = reply;
  const status = endOfReply(reply);
  return status && { at: iso(millis(at)), id, status, host, project: project ?? null };
}

/** The replies that are neither delivered nor cleared are active. */
export function indexedReplies({ store }: Context): IndexedFolder<ReplyRecord, ReplyOutline, null> {
  return readIndexed(store, REPLIES, { name: 'settled', outlineOf, summarise: () => null });
}
