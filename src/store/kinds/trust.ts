import { type HostKey, hostKeySchema, SIGNED_ID, type Signed, signedSchema } from '../../../schemas/trust';
import { newestWins, writtenOnce } from '../../domain/merge/stamps';
import { DAY, millis } from '../../domain/time';
import type { StampedKind } from '../records/update';
import { hostName } from './fleet';
import type { RecordKind } from './kind';

export const HOST_KEYS: StampedKind<HostKey> = {
  folder: 'keys',
  extension: '.json',
  name: '[0-9a-f]{16}',
  schema: hostKeySchema,
  merger: newestWins<HostKey>(() => null),
  nameOf: ({ host }) => hostName(host),
};

export const SIGNED: RecordKind<Signed> = {
  folder: 'signed',
  extension: '.json',
  name: SIGNED_ID,
  schema: signedSchema,
  merger: writtenOnce(),
  nameOf: ({ id }) => id,
  expiresAt: ({ at }) => millis(at) + DAY,
};
