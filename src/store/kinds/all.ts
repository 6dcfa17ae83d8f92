import type { Store } from '../store';
import { APPLICATIONS } from './applications';
import { LINES, POPS } from './board';
import { DIALOGS, PRESENCE } from './dialogs';
import { HOSTS, OVERRIDES } from './fleet';
import { foldersOf, type RecordKind } from './kind';
import { MACHINES } from './machines';
import { NEEDS, RULINGS } from './needs';
import { REPLIES } from './replies';
import { SESSIONS } from './sessions';
import { SUBSTATES } from './substates';
import { HOST_KEYS, SIGNED } from './trust';

/** Rulings come before needs, so that a sync which is cut short never leaves a need looking unanswered. */
const KINDS: RecordKind[] = [
  RULINGS,
  NEEDS,
  APPLICATIONS,
  SUBSTATES,
  LINES,
  POPS,
  MACHINES,
  OVERRIDES,
  HOST_KEYS,
  REPLIES,
  SIGNED,
  PRESENCE,
  DIALOGS,
  SESSIONS,
  HOSTS,
];

/** The folders that hold a folder for each group. */
export const GROUPING_FOLDERS: string[] = KINDS.filter(({ isGrouped }) => isGrouped).map(({ folder }) => folder);

export interface Folder {
  kind: RecordKind;
  folder: string;
}

/** Every folder of records that any of the stores has, or may have. */
export function everyFolder(...stores: Store[]): Folder[] {
  return KINDS.flatMap((kind) => foldersOf(kind, stores).map((folder) => ({ kind, folder })));
}
