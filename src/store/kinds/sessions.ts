import { type Session, sessionSchema } from '../../../schemas/session';
import { fingerprint } from '../../domain/hash';
import { newestWins } from '../../domain/merge/stamps';
import { hasLongEnded } from '../../domain/sessions/transitions';
import { millis, WEEK } from '../../domain/time';
import type { StampedKind } from '../records/update';

export function sessionName(host: string, id: string): string {
  return fingerprint([host, id]);
}

export const SESSIONS: StampedKind<Session> = {
  folder: 'sessions',
  extension: '.json',
  name: '[0-9a-f]{16}',
  schema: sessionSchema,
  // One host writes it, so an older version is only ever out of date, and never a conflict.
  merger: newestWins<Session>(() => null),
  nameOf: ({ host, id }) => sessionName(host, id),
  isSettled: hasLongEnded,
  expiresAt: ({ state, since }) => (state === 'ended' ? millis(since) + WEEK : undefined),
};
