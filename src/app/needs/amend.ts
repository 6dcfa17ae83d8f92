import type { Need } from '../../../schemas/need';
import type { Case } from '../../domain/rulings/standing';
import type { Cases } from '../../store/cases';
import { update } from '../../store/update';
import type { Context } from '../context';

/** Sets some fields of a need that `withCase` found. */
export function amendNeed(context: Context, cases: Cases, found: Case, fields: Partial<Need>): Case {
  const signer = { by: context.caller.role, now: context.now() };
  const need = update(cases.needs, found.need.id, signer, (current) => ({ ...(current ?? found.need), ...fields }));
  return { ...found, need: need ?? found.need };
}
