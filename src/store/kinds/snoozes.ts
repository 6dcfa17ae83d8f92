import { type SessionSnooze, snoozeSchema } from '../../../schemas/snooze';
import { fingerprint } from '../../domain/hash';
import { newestWins } from '../../domain/merge/stamps';
import { millis, WEEK } from '../../domain/time';
import type { StampedKind } from '../records/update';

export function snoozeName({ host, sessionId }: Pick<SessionSnooze, 'host' | 'sessionId'>): string {
  return fingerprint([host, sessionId]);
}

export const SNOOZES: StampedKind<SessionSnooze> = {
  folder: 'snoozes',
  extension: '.json',
  name: '[0-9a-f]{16}',
  schema: snoozeSchema,
  merger: newestWins<SessionSnooze>(() => null),
  nameOf: snoozeName,
  expiresAt: ({ until }) => millis(until) + 2 * WEEK,
};
