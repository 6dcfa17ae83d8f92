import { type Session, sessionSchema } from '../../../schemas/session';
import { fingerprint } from '../../domain/hash';
import { newestWins } from '../../domain/merge/merger';
import { hasLongEnded } from '../../domain/sessions/settled';
import { millis, WEEK } from '../../domain/time';
import type { StampedKind } from './kind';

// This kind is apart from the others, as it is the only one that the hook of a tool call loads.

export function sessionName(host: string, id: string): string {
  return fingerprint([host, id]);
}

export const SESSIONS: StampedKind<Session> = {
  folder: 'sessions',
  pageKeyLength: 1,
  extension: '.json',
  name: '[0-9a-f]{16}',
  schema: sessionSchema,
  // One host writes it, so an older version is only ever out of date, and never a conflict.
  merger: newestWins<Session>(() => null),
  nameOf: ({ host, id }) => sessionName(host, id),
  mayReopen: (before) => hasLongEnded(before, Date.now()),
  expiresAt: ({ state, since }) => (state === 'ended' ? millis(since) + WEEK : undefined),
};
