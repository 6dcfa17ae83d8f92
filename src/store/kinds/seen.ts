import { type Seen, seenSchema } from '../../../schemas/seen';
import { newestWins } from '../../domain/merge/stamps';
import type { StampedKind } from '../records/update';

export const SEEN: StampedKind<Seen> = {
  folder: 'seen',
  extension: '.json',
  name: '[0-9a-f]{16}',
  schema: seenSchema,
  merger: newestWins<Seen>(() => null),
};
