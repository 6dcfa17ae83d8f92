import type { Signal } from '../../domain/attention/signal';
import { waitOf } from '../../domain/attention/transitions';
import { same } from '../../domain/hash';
import { askedIds } from '../../store/asks';
import type { Context } from '../context';
import { followToPane, inheritNeeds } from '../delivery/follow-asker';
import { startJob } from '../jobs';
import { promptNotices } from '../notices/prompt';
import { announceWait, awaitsPlacing } from '../turn-check/place';
import type { SessionChange } from './sessions';
import { markRunning } from './workspaces';

/** What follows from a session's record having changed. */
export function followUp(context: Context, signal: Signal, change: SessionChange): void {
  const { before, after } = change;
  announceWait(context, change);
  if (before && waitOf(before) && !waitOf(after)) promptNotices(context);
  if (awaitsPlacing(context, after)) startJob(context, { type: 'place', sessionId: after.id });
  const isNew =
    signal.type === 'start' || !before?.state || before.state === 'ended' || !same(before.process, after.process);
  if (isNew && after.state !== 'ended') markRunning(context, after);
  if (signal.type === 'start' && signal.followsClear) inheritNeeds(context, after);
  const hasMoved = after.pane && !same(after.pane, before?.pane);
  if (hasMoved && askedIds(context.store, after.id).length > 0) followToPane(context, after);
}
