import type { DialogRow } from './dialogs';
import { isOwnAsk, type SessionRow } from './rows';

// How the status, the inbox and the page list sessions.

/** The sessions that are listed neither among the asks nor among the snoozed. */
export function otherSessions(sessions: readonly SessionRow[]): SessionRow[] {
  return sessions.filter((session) => !isOwnAsk(session) && !session.snoozedUntil);
}

/** Each dialog that is in the store is listed by itself. Any other wait is listed as its session. */
export function isListedByDialogs({ dialogs }: SessionRow): boolean {
  return dialogs.length > 0 && dialogs.every(({ id }) => id !== null);
}

/** What a search finds in a session, or in one of its dialogs. */
export function textsOfSession(session: SessionRow, dialog?: DialogRow): (string | null)[] {
  const { id, host, agent, loc, cwd, project, branch, mark, message } = session;
  return [id, host, agent, loc, cwd, project, branch, mark, dialog?.text ?? message];
}
