import { DIALOG_ID, type DialogRecord, dialogSchema, type Presence, presenceSchema } from '../../../schemas/dialog';
import { newestWins } from '../../domain/merge/stamps';
import { DAY, millis, WEEK } from '../../domain/time';
import type { StampedKind } from '../records/update';

export const DIALOGS: StampedKind<DialogRecord> = {
  folder: 'dialogs',
  extension: '.json',
  name: DIALOG_ID,
  schema: dialogSchema,
  // Only its session's host writes it.
  merger: newestWins<DialogRecord>(() => null),
  nameOf: ({ id }) => id,
  // What the person answered from the inbox is kept longer, as their history.
  expiresAt: ({ since, outcome }) => millis(since) + (outcome && !outcome.answer ? DAY : 13 * WEEK),
};

export const PRESENCE: StampedKind<Presence> = {
  folder: 'presence',
  extension: '.json',
  name: 'person',
  schema: presenceSchema,
  merger: newestWins<Presence>(() => null),
};
