import { Refused } from '../../domain/errors';
import { assertPerson } from '../../domain/rulings/authority';
import { oneSession } from '../../domain/sessions/find-session';
import { type SessionRow, sessionRows } from '../../domain/sessions/rows';
import { forgetAllMissedEvents } from '../../system/missed-events';
import type { Context } from '../context/context';
import { writeOverride } from '../sessions/workspaces';
import { gatherSessions } from './status';

function findSession(context: Context, text: string): SessionRow {
  return oneSession(sessionRows(gatherSessions(context, { naming: text }), [], context.now()), text);
}

/** Clears a session's mark until its next event. With `since`, only where it still shows what the person saw. */
export function dismissSession(context: Context, text: string, since?: string): SessionRow {
  const row = findSession(context, text);
  const isOwn = row.id === context.caller.sessionId && row.host === context.caller.host;
  if (!isOwn) assertPerson(context.caller, "dismiss another agent's session");
  if (since !== undefined && since !== row.since) {
    throw new Refused('That session has moved on since it was shown.', 'Look at it again.');
  }
  if (row.dismissed) return row;
  writeOverride(context, { type: 'dismissal', host: row.host, target: row.id, state: row.mark, of: row.since });
  return findSession(context, text);
}

/** Takes a dismissal back. Its record stays, and names no mark, so that every release and every merge reads it alike. */
export function undismissSession(context: Context, text: string): SessionRow {
  assertPerson(context.caller, 'take a dismissal back');
  const row = findSession(context, text);
  if (!row.dismissed) return row;
  writeOverride(context, { type: 'dismissal', host: row.host, target: row.id, state: 'none', of: row.since });
  return findSession(context, text);
}

/** The person has looked at the panes, so the events that hooks lost here no longer hide anything. */
export function dismissLostEvents({ env, store, caller }: Context): void {
  assertPerson(caller, 'dismiss lost events');
  forgetAllMissedEvents(env, store.root);
}
