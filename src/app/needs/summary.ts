import type { Need } from '../../../schemas/need';

type Summary = Pick<Need, 'id' | 'kind' | 'level' | 'impact' | 'title'>;

/** What an event says of a need: enough to recognise it, and none of its evidence. */
export function summaryOf({ id, kind, level, impact, title }: Summary): Summary {
  return { id, kind, level, impact, title };
}
