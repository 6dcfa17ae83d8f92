import { type Host, hostSchema, type MarkRecord, markSchema } from '../../../schemas/fleet';
import { fingerprint } from '../../domain/hash';
import { newestWins } from '../../domain/merge/merger';
import { millis, WEEK } from '../../domain/time';
import type { StampedKind } from '../update';

export function hostName(host: string): string {
  return fingerprint(host);
}

export const HOSTS: StampedKind<Host> = {
  folder: 'hosts',
  extension: '.json',
  name: '[0-9a-f]{16}',
  schema: hostSchema,
  merger: newestWins<Host>(() => null),
  nameOf: ({ host }) => hostName(host),
};

export function markName({ type, host, target }: Pick<MarkRecord, 'type' | 'host' | 'target'>): string {
  return fingerprint([type, host, target]);
}

export const MARKS: StampedKind<MarkRecord> = {
  folder: 'marks',
  extension: '.json',
  name: '[0-9a-f]{16}',
  schema: markSchema,
  merger: newestWins<MarkRecord>(({ type, state }) => (type === 'workspace' ? state : null)),
  nameOf: markName,
  // By then its session has left the store.
  isExpired: ({ type, stamp }, now) => type === 'dismissal' && millis(stamp?.at) < now - 2 * WEEK,
};
