import type { ReplyRecord } from '../../../schemas/reply';
import { endOfReply } from '../../domain/sessions/replies';
import { iso, millis } from '../../domain/time';
import { type IndexedFolder, readIndexed } from '../../store/index/settled-index';
import { REPLIES } from '../../store/kinds/replies';
import type { Context } from '../context/context';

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
