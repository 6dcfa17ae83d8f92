import { MOST_REPLY_CHARACTERS, type Reply, type ReplyRecord } from '../../../schemas/reply';
import { sha256 } from '../../domain/hash';
import { progressOf } from '../../domain/merge/mergers';
import { by } from '../../domain/order';
import { projectOf } from '../../domain/projects';
import { redactedStart } from '../../domain/sessions/message';
import { contentOfReply, endOfReply } from '../../domain/sessions/replies';
import { DAY, iso, millis } from '../../domain/time';
import { type IndexedFolder, readIndexed } from '../../store/index/outlines';
import { REPLIES } from '../../store/kinds/all';
import { doubtAbout } from '../../store/proof/proof';
import { Collection } from '../../store/records/collection';
import { update, withCollection } from '../../store/records/update';
import { uniqueWord } from '../../system/files/atomic-write';
import { StateFolder } from '../../system/state/folder';
import { provenReply, repliesAt, saveReply } from '../../system/state/reply-queue';
import type { Context } from '../context/context';
import { startJob } from '../context/jobs';
import { readSession } from './records';

type SentReply = Omit<Reply, 'heldBack'>;

/** A reply as the store may keep it, with its secrets masked. */
export function shownReply(reply: SentReply): ReplyRecord {
  return { ...contentOfReply(reply), text: redactedStart(reply.masked ?? reply.text, MOST_REPLY_CHARACTERS) };
}

export function readReply({ store }: Context, id: string): ReplyRecord | undefined {
  return new Collection(store, REPLIES).read(id).record;
}

export const CLEAR = 'clear';

/** The person has taken it back, here or on a host that is trusted. */
export function isTakenBack({ store }: Context, record: ReplyRecord | undefined): boolean {
  return record?.clears?.some((clear) => clear.reply === record.id && !doubtAbout(store, CLEAR, clear)) ?? false;
}

/** The records, corrected from the state folder. Unlike the store, that is sure of this host's replies and their fate. */
export function asKnownHere(context: Context, records: readonly ReplyRecord[]): ReplyRecord[] {
  const { env, store } = context;
  const known = new Map(records.map((record) => [record.id, record]));
  for (const record of records.filter((each) => !endOfReply(each))) {
    const sent = provenReply(env, record.id, ['sent']);
    const clears = isTakenBack(context, record) ? record.clears : undefined;
    const deliveredAt = record.deliveredAt ?? (provenReply(env, record.id, ['delivered']) && record.at);
    known.set(record.id, { ...record, ...(sent && shownReply(sent)), clears, deliveredAt });
  }
  for (const reply of [...repliesAt(env, 'queued'), ...repliesAt(env, 'kept-back')]) {
    const record = known.get(reply.id) ?? readReply(context, reply.id);
    // The queue is the machine's, and may have replies of another store.
    if (!record && reply.host !== store.host && reply.from !== store.host) continue;
    const { acceptedAt = reply.at, failure, project } = record ?? {};
    const clearedAt = isTakenBack(context, record) ? iso(context.now()) : undefined;
    known.set(reply.id, { ...shownReply(reply), project, acceptedAt, failure, heldBack: reply.heldBack, clearedAt });
  }
  return [...known.values()].sort(by(({ at }) => millis(at)));
}

type ReplyOutline = Pick<Reply, 'at' | 'id' | 'host'> & { status: string; project: string | null };

function outlineOf(reply: ReplyRecord): ReplyOutline | undefined {
  const { id, at, host, project } = reply;
  const status = endOfReply(reply);
  return status && { at: iso(millis(at)), id, status, host, project: project ?? null };
}

/** The replies that are neither delivered nor cleared are active. */
export function indexedReplies({ store }: Context): IndexedFolder<ReplyRecord, ReplyOutline, null> {
  return readIndexed(store, REPLIES, { name: 'outlines', outlineOf, summarise: () => null });
}

export function newReply(context: Context, fields: Omit<Reply, 'id' | 'at'>): Reply {
  return { id: `r-${sha256(uniqueWord()).slice(0, 12)}`, at: iso(context.now()), ...fields };
}

/** Writes all of the reply each time, as its record may not have arrived yet, or may have been changed. */
export function recordReply(context: Context, reply: SentReply, progress: Partial<ReplyRecord> = {}): ReplyRecord {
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
  const record = recordReply(context, reply, { acceptedAt: iso(context.now()) });
  // No carrier claims a stop, so a job follows it.
  if (reply.order === 'stop') startJob(context, { type: 'wake' });
  return record;
}

function toldStops({ env }: Context): StateFolder<string> {
  return new StateFolder(env, 'replies/stops');
}

/** A client has been told to end the turn of this stop. The first time is the one that is kept. */
export function noteStopTold(context: Context, { id }: Reply): void {
  toldStops(context).expire(({ mtimeMs }) => mtimeMs < Date.now() - DAY);
  toldStops(context).write(id, '', { onlyIfFree: true });
}

export function stopToldAt(context: Context, { id }: Reply): number | undefined {
  return toldStops(context).writtenAt(id);
}

/** Keeps a reply from its session until the person sends it anyway. The caller must have taken it from the queue, or be its author. */
export function keepBack(context: Context, reply: Reply, heldBack: string): ReplyRecord {
  saveReply(context.env, { ...reply, heldBack }, 'kept-back');
  return recordReply(context, reply, { heldBack });
}
