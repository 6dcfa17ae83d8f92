import type { Need } from '../../../schemas/need';
import type { NeedWithRulings } from '../../domain/rulings/state';
import type { NeedReader } from '../../store/records/need-reader';
import { update } from '../../store/records/update';
import type { Context } from '../context/context';

/** Sets some fields of a need that `withNeed` found. */
export function updateNeed(
  context: Context,
  needReader: NeedReader,
  found: NeedWithRulings,
  fields: Partial<Need>,
): NeedWithRulings {
  const signer = { by: context.caller.role, now: context.now() };
  const need = update(needReader.needs, found.need.id, signer, (current) => ({
    ...(current ?? found.need),
    ...fields,
  }));
  return { ...found, need: need ?? found.need };
}
