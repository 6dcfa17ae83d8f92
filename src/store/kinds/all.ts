import type { RecordKind } from '../kind';
import type { Store } from '../store';
import { NEEDS, RULINGS } from './needs';

/** Rulings come before needs, so that a sync which is cut short never leaves a need looking unanswered. */
const KINDS: RecordKind[] = [RULINGS, NEEDS];

export interface Folder {
  kind: RecordKind;
  folder: string;
}

/** Every folder of records that any of the stores has, or may have. */
export function everyFolder(..._stores: Store[]): Folder[] {
  return KINDS.map((kind) => ({ kind, folder: kind.folder }));
}
