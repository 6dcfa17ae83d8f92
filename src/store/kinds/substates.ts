import { type SubStateSet, subStateSetSchema } from '../../../schemas/substates';
import { newestWins } from '../../domain/merge/stamps';
import { repeatsIn } from '../../domain/substates/set';
import type { StampedKind } from '../records/update';

export const SUBSTATES: StampedKind<SubStateSet> = {
  folder: '',
  extension: '.json',
  name: 'substates',
  schema: subStateSetSchema,
  merger: newestWins<SubStateSet>((set) => set.states),
  defectsOf: (set) => repeatsIn(set.states),
};
