import { NEED_ID, type Need, needSchema } from '../../../schemas/need';
import { RULING_ID, type Ruling, rulingSchema } from '../../../schemas/ruling';
import { fingerprint } from '../../domain/hash';
import { needCollisions } from '../../domain/merge/collisions';
import { writtenOnce } from '../../domain/merge/merger';
import { needMerger } from '../../domain/merge/need-merger';
import type { Version } from '../../domain/merge/stamps';
import { defectsOf } from '../../domain/needs/rules';
import { asRead } from '../../domain/rulings/part';
import { digestOf } from '../../domain/rulings/state';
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

/** A ruling's id ends in a fingerprint of the rest, so an edited version does not replace the true one. */
function hasOwnId(stored: Ruling): boolean {
  const { id, proof, partOf: _partOf, ...content } = asRead(stored);
  return id.endsWith(fingerprint(content, 12)) && (proof !== undefined || content.ask === undefined);
}

export const RULINGS: RecordKind<Ruling> = {
  folder: 'rulings',
  extension: '.yaml',
  name: RULING_ID,
  schema: rulingSchema,
  merger: writtenOnce(hasOwnId),
  nameOf: (ruling) => ruling.id,
};
