import type { SessionSnooze } from '../../../schemas/snooze';
import { NeedsError, Refused } from '../../domain/errors';
import type { NeedView } from '../../domain/needs/view';
import { oneSession, sessionsMatching } from '../../domain/sessions/find-session';
import type { SessionRow } from '../../domain/sessions/rows';
import { waitsOf } from '../../domain/sessions/snooze';
import { iso } from '../../domain/time';
import { SNOOZES, snoozeName } from '../../store/kinds/snoozes';
import { say } from '../../store/proof/words';
import { withCollection } from '../../store/records/update';
import type { Context } from '../context/context';
import { promptNotices } from '../context/jobs';
import { announce } from '../events/announce';
import { checkedEnd, type SnoozeOptions, snoozeNeed } from '../needs/snooze';
import { fleetStatus } from './status';

function write(context: Context, row: SessionRow, until: string | undefined): void {
  const { host, id: sessionId } = row;
  const now = context.now();
  const snooze = { host, sessionId, waits: waitsOf(row), until: until ?? iso(now), cleared: !until };
  withCollection(context.store, SNOOZES, (collection) =>
    say<SessionSnooze>(collection, snoozeName(snooze), now, snooze),
  );
  announce(context, 'session.snoozed', { sessionId, sessionHost: host, until: until ?? null });
  promptNotices(context);
}

/** With `since`, only where the session still shows what the person saw. */
export function snoozeSession(
  context: Context,
  text: string,
  options: SnoozeOptions & { since?: string | undefined },
): SessionRow {
  const until = checkedEnd(context, options);
  const find = (): SessionRow => oneSession(fleetStatus(context).sessions, text);
  const row = find();
  if (until && options.since !== undefined && options.since !== row.since)
    throw new Refused('That session has moved on since it was shown.', 'Look at it again.');
  if (until && row.mark !== 'needs-you')
    throw new Refused(`Session ${row.id} is not waiting for you.`, 'Only a waiting session can be snoozed.');
  // The session and the need that it waits on count as one ask.
  if (row.foldedInto) snoozeNeed(context, row.foldedInto, options);
  else if (until || row.snoozedUntil) write(context, row, until);
  return find();
}

/** Snoozes the need that `text` names, or else the session. */
export function snooze(context: Context, text: string, options: SnoozeOptions): NeedView | SessionRow {
  try {
    return snoozeNeed(context, text, options);
  } catch (error) {
    if (!(error instanceof NeedsError) || error.code !== 'not-found') throw error;
    if (sessionsMatching(fleetStatus(context).sessions, text).length > 0) return snoozeSession(context, text, options);
    throw new NeedsError('not-found', `No need or session matches "${text}".`, '`needs status` shows them.');
  }
}
