import { isOwnAsk, type SessionRow } from './rows';

// How the status, the inbox and the page list sessions.

/** The sessions that are listed neither among the asks nor among the snoozed. */
export function otherSessions(sessions: readonly SessionRow[]): SessionRow[] {
  return sessions.filter((session) => !isOwnAsk(session) && !session.snoozedUntil);
}
