import { type Machine, machineSchema } from '../../../schemas/machine';
import { newestWins } from '../../domain/merge/stamps';
import { DAY, millis } from '../../domain/time';
import type { StampedKind } from '../records/update';

export const MACHINES: StampedKind<Machine> = {
  folder: 'machines',
  extension: '.json',
  name: '[0-9a-f]{16}',
  schema: machineSchema,
  merger: newestWins<Machine>(() => null),
  expiresAt: ({ seenAt }) => millis(seenAt) + 2 * DAY,
};
