import { type Host, hostSchema, type Override, overrideSchema } from '../../../schemas/fleet';
import { fingerprint } from '../../domain/hash';
import { newestWins } from '../../domain/merge/stamps';
import { millis, WEEK } from '../../domain/time';
import type { StampedKind } from '../records/update';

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

export function overrideName({ type, host, target }: Pick<Override, 'type' | 'host' | 'target'>): string {
  return fingerprint([type, host, target]);
}

export const OVERRIDES: StampedKind<Override> = {
  folder: 'marks',
  extension: '.json',
  name: '[0-9a-f]{16}',
  schema: overrideSchema,
  merger: newestWins<Override>(({ type, state }) => (type === 'workspace' ? state : null)),
  nameOf: overrideName,
  // By that age, the session that it is about has been removed.
  expiresAt: ({ type, stamp }) => (type === 'dismissal' ? millis(stamp?.at) + 2 * WEEK : undefined),
};
