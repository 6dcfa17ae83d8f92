import type { ReplyRecord } from '../../../schemas/reply';
import { iso, millis } from '../../domain/time';
import { readShelf, type Shelf } from '../../store/index/shelf';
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

/** The replies that are neither delivered nor cleared are loose. */
export function replyShelf({ store }: Context): Shelf<ReplyRecord, ReplyOutline, null> {
  return readShelf(store, REPLIES, { name: 'settled', outlineOf, summarise: () => null });
}
