import { clientNamed } from '../../clients/all';
import { same } from '../../domain/hash';
import type { SessionEvent } from '../../domain/sessions/event';
import { lastTurnOf } from '../../domain/sessions/question';
import { waitOf } from '../../domain/sessions/transitions';
import { needIdsOfSession } from '../../store/index/session-needs';
import { noteLastTurn } from '../../system/last-turns';
import type { Context } from '../context/context';
import { promptNotices, startJob } from '../context/jobs';
import { endReplaced, followToPane, inheritNeeds } from '../delivery/follow-asker';
import { followDialogs } from '../dialogs/follow';
import { deliverableReplies, giveUpRepliesTo } from '../replies/carry';
import type { SessionChange } from '../sessions/records';
import { resumeWorkspace } from '../sessions/workspaces';
import { announceWait, awaitsPlacing } from '../substates/place';
import { noteClientProcess } from './note-process';

/** What follows from a session's record having changed. */
export function followUp(context: Context, event: SessionEvent, change: SessionChange): void {
  const { before, after } = change;
  if (event.type !== 'report') noteClientProcess(context, after, event.type === 'start' && event.followsClear);
  if (after.since !== before?.since) noteLastTurn(context.env, [context.store.root, after.id], lastTurnOf(after));
  announceWait(context, change);
  followDialogs(context, event, change);
  if (before && waitOf(before) && !waitOf(after)) promptNotices(context);
  if (awaitsPlacing(context, after)) startJob(context, { type: 'place', sessionId: after.id });
  const isNew =
    event.type === 'start' || !before?.state || before.state === 'ended' || !same(before.process, after.process);
  if (isNew && after.state !== 'ended') resumeWorkspace(context, after);
  if (event.type === 'start' && event.followsClear) inheritNeeds(context, after);
  const mayHaveSwitched = isNew && after.state !== 'ended' && !after.process?.isShared;
  if (mayHaveSwitched && clientNamed(after.agent)?.switchesSessionSilently) endReplaced(context, after);
  if (after.state === 'ended') giveUpRepliesTo(context, after.id);
  const hasReply = deliverableReplies(context, after.id).length > 0;
  if (hasReply && after.state !== 'running' && clientNamed(after.agent)?.speak) startJob(context, { type: 'wake' });
  const hasMoved = after.pane && !same(after.pane, before?.pane);
  if (hasMoved && needIdsOfSession(context.store, after.id).length > 0) followToPane(context, after);
}
