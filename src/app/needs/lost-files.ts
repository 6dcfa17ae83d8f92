import type { EvidenceFile } from '../../../schemas/evidence';
import type { Need } from '../../../schemas/need';
import { sha256 } from '../../domain/hash';
import { fileChangeOf, linesClearedBy } from '../../domain/needs/file-change';
import { notRestorable } from '../../system/git';
import type { Environment } from '../../system/programs';
import { readWorkFile, realPathOf } from '../../system/work-files';

function hasMoreLinesThan(text: string, most: number): boolean {
  const line = /\S[^\n]*/g;
  for (let count = 0; count <= most; count++) if (!line.test(text)) return false;
  return true;
}

/** The paths whose present text the diff does away with, by deleting, emptying or overwriting the file. */
function wipedBy(file: EvidenceFile, overwrites: string[] | undefined): string[] {
  const change = fileChangeOf(file);
  if (!change) return [];
  const cleared = linesClearedBy(change);
  // A record that does not say how its diff was given: several lines that all go are taken for an overwrite.
  const mayWipeAll = change.newText.trim() === '' ? cleared > 0 : overwrites === undefined && cleared > 1;
  const isWhole = change.deletes || overwrites?.includes(file.path);
  if (!isWhole && !mayWipeAll) return [];
  return [file.path, ...change.sources].filter((path) => {
    const found = readWorkFile(path);
    if (found.kind !== 'file') return found.kind === 'unusable';
    if (found.bytes.length === 0 || sha256(found.bytes) === file.after) return false;
    return isWhole || !hasMoreLinesThan(found.bytes.toString(), cleared);
  });
}

/** The files whose text would be gone for good, as the disk and git stand now. */
export function lostFiles({ files, overwrites }: Need['evidence'], env: Environment): string[] {
  return notRestorable(files.flatMap((file) => wipedBy(file, overwrites)).map(realPathOf), env);
}
