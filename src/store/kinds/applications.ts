import { type Application, applicationSchema } from '../../../schemas/application';
import { fingerprint } from '../../domain/hash';
import { newestWins } from '../../domain/merge/stamps';
import { millis } from '../../domain/time';
import type { StampedKind } from '../records/update';

export function applicationName({ need, needCreatedAt }: Pick<Application, 'need' | 'needCreatedAt'>): string {
  return fingerprint([need, millis(needCreatedAt)]);
}

export const APPLICATIONS: StampedKind<Application> = {
  folder: 'applied',
  extension: '.json',
  name: '[0-9a-f]{16}',
  schema: applicationSchema,
  merger: newestWins<Application>(() => null),
  nameOf: applicationName,
};
