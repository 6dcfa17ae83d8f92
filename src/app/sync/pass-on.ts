import type { Reply } from '../../../schemas/reply';
import type { NeedRow } from '../../domain/needs/view';
import { addToSessionIndex } from '../../store/index/session-needs';
import { queuedReplies } from '../../system/state/reply-queue';
import type { Context } from '../context/context';
import { promptNotices, startJob } from '../context/jobs';
import { requestWake } from '../sessions/records';
import { isTakenBack, readReply } from '../sessions/replies';
import { sortWaits } from '../substates/place';
import { sessionsWithArrivals } from '../trust/signed';

/** What has arrived may be a ruling for an agent here, or a new set for the open waits. */
export function passOn(context: Context, { rows, withNews }: Record<'rows' | 'withNews', readonly NeedRow[]>): void {
  for (const row of rows) addToSessionIndex(context.store, row);
  requestWake(context, [...new Set(withNews.map(({ pane }) => pane.sessionId))]);
  const isCleared = ({ id }: Reply): boolean => isTakenBack(context, readReply(context, id));
  if (sessionsWithArrivals(context).length > 0 || queuedReplies(context.env).some(isCleared))
    startJob(context, { type: 'wake' });
  sortWaits(context);
  promptNotices(context);
}
