import type { ReplyRecord } from '../../../schemas/reply';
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

function outlineOf({ id, at, host, project, deliveredAt, clearedAt }: ReplyRecord): ReplyOutline | undefined {
  if (!deliveredAt && !clearedAt) return undefined;
  return { at: iso(millis(at)), id, status: deliveredAt ? 'delivered' : 'cleared', host, project: project ?? null };
}

/** The replies that are neither delivered nor cleared are active. */
export function indexedReplies({ store }: Context): IndexedFolder<ReplyRecord, ReplyOutline, null> {
  return readIndexed(store, REPLIES, { name: 'settled', outlineOf, summarise: () => null });
}
