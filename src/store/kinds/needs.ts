import { NEED_ID, type Need, needSchema } from '../../../schemas/need';
import { RULING_ID, type RulingRecord, rulingSchema } from '../../../schemas/ruling';
import { needCollisions, needMerger } from '../../domain/merge/mergers';
import { type Version, writtenOnce } from '../../domain/merge/stamps';
import { defectsOf } from '../../domain/needs/rules';
import { digestOf } from '../../domain/rulings/state';
import { hasOwnId } from '../codec/ruling';
import type { RecordKind } from './kind';

export const NEEDS: RecordKind<Need, Version<Need>> = {
  folder: 'needs',
  extension: '.yaml',
  name: NEED_ID,
  schema: needSchema,
  merger: needMerger,
  nameOf: (need) => need.id,
  mayReopen: (before, after) =>
    digestOf(before) !== digestOf(after) ||
    (['withdrawnAt', 'seenAt'] as const).some((field) => before[field] !== '' && after[field] === ''),
  collisions: needCollisions,
  defectsOf,
};

export const RULINGS: RecordKind<RulingRecord> = {
  folder: 'rulings',
  extension: '.yaml',
  name: RULING_ID,
  schema: rulingSchema,
  merger: writtenOnce(hasOwnId),
  nameOf: (ruling) => ruling.id,
};
