import type { EvidenceFile } from '../../../schemas/evidence';
import { parseDiff } from '../evidence/parse';
import { type HunkRow, newLines } from '../evidence/patch';

/** What a stored diff does to its file, as far as the level rule cares. */
export interface FileChange {
  deletes: boolean;
  changesMode: boolean;
  /** The other end of a rename or a copy. */
  sources: string[];
  /** The lines that the diff leaves. It starts with an empty line unless they may be the file's first. */
  newText: string;
  rows: HunkRow[];
}

/** Undefined where the diff cannot be read. */
export function fileChangeOf({ path, diff }: EvidenceFile): FileChange | undefined {
  const { patches } = parseDiff(diff);
  if (patches.length === 0 || patches.some(({ flaws }) => flaws.length > 0)) return undefined;
  const hunks = patches.flatMap((patch) => patch.hunks);
  const isAtTop = !hunks[0]?.newAt || hunks[0].rows[0]?.sign !== ' ';
  const moves = patches.filter(({ action }) => action === 'rename' || action === 'copy');
  return {
    deletes: patches.some(({ action }) => action === 'delete'),
    changesMode: patches.some(({ action, executable }) =>
      action === 'create' ? executable : executable !== undefined,
    ),
    // Git's names are relative to a root, which is what the record's path has in front of the new name.
    sources: moves.map(({ oldName = '', newName = '' }) =>
      oldName.startsWith('/') ? oldName : path.slice(0, -newName.length) + oldName,
    ),
    newText: (isAtTop ? '' : '\n') + hunks.flatMap(newLines).join(''),
    rows: hunks.flatMap((hunk) => hunk.rows),
  };
}

/** How many lines with text the diff removes, if it shows none that stays; otherwise 0. */
export function linesClearedBy({ rows }: FileChange): number {
  const old = rows.filter(({ sign, text }) => sign !== '+' && text.trim() !== '');
  return old.every(({ sign }) => sign === '-') ? old.length : 0;
}
