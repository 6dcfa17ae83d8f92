import { type Session, sessionSchema } from '../../../schemas/session';
import { fingerprint } from '../../domain/hash';
import { unreadTurnsOf } from '../../domain/sessions/conversation';
import { hasLongEnded } from '../../domain/sessions/transitions';
import { millis, WEEK } from '../../domain/time';
import { stampedKind } from './kind';

// This kind is apart from the others, as it is the only one that the hook of a tool call loads.

export function sessionName(host: string, id: string): string {
  return fingerprint([host, id]);
}

export const SESSIONS = stampedKind<Session>('sessions', sessionSchema, {
  pageKeyLength: 1,
  nameOf: ({ host, id }) => sessionName(host, id),
  mayReopen: (before) => hasLongEnded(before, Date.now()),
  expiresAt: (session) =>
    session.state === 'ended' && unreadTurnsOf(session).length === 0 ? millis(session.since) + WEEK : undefined,
});
