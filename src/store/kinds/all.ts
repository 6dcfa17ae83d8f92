import { SAFE_NAME } from '../files/safe-name';
import type { Store } from '../store';
import { APPLICATIONS } from './applications';
import { LINES, POPS } from './board';
import { DIALOGS, PRESENCE } from './dialogs';
import { HOSTS, OVERRIDES } from './fleet';
import { foldersOf, type RecordKind } from './kind';
import { MACHINES } from './machines';
import { NEEDS, RULINGS } from './needs';
import { PICTURES } from './pictures';
import { REPLIES } from './replies';
import { SEEN } from './seen';
import { SESSIONS } from './sessions';
import { SNOOZES } from './snoozes';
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
  SNOOZES,
  HOST_KEYS,
  REPLIES,
  SIGNED,
  PRESENCE,
  SEEN,
  DIALOGS,
  SESSIONS,
  HOSTS,
  // Last, so that nothing waits behind the largest files.
  PICTURES,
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

export interface RecordPlace extends Folder {
  name: string;
  /** Of its kind, in the order in which records are synced. */
  rank: number;
}

let patterns: RegExp[] | undefined;

/** The record whose own file this path is. No other path is one that a peer may read or write. */
export function placeOf(file: string): RecordPlace | undefined {
  patterns ??= KINDS.map(({ folder, isGrouped, name, extension }) => {
    const group = isGrouped ? `/${SAFE_NAME.source.slice(1, -1)}` : '';
    return new RegExp(`^(?<folder>${folder}${group})${folder && '/'}(?<name>${name})\\${extension}$`);
  });
  for (const [rank, kind] of KINDS.entries()) {
    const { folder = '', name } = patterns[rank]?.exec(file)?.groups ?? {};
    if (name) return { kind, folder, name, rank };
  }
  return undefined;
}
