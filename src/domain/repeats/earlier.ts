import type { Ruling } from '../../../schemas/ruling';
import type { NeedStatus } from '../rulings/state';

/** A closed ask that a need repeats. */
export interface Earlier {
  id: string;
  status: NeedStatus;
  ruling: Pick<Ruling, 'key' | 'note' | 'by' | 'at' | 'only' | 'left'> | null;
}
