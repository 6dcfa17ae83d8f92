import type { EvidenceFile } from '../../../schemas/evidence';
import { parseDiff } from './parse';
import { changingHunks, type Patch, reversedPatch, startsFromNothing } from './patch';

/** One file of a need's evidence, with its diff read. */
export interface FileChange extends Pick<EvidenceFile, 'path' | 'before' | 'after'> {
  patch: Patch;
  renamedFrom?: string;
}

/** Undefined where the stored diff is not one change to one file. */
export function storedChangeOf({ path, diff, before, after }: EvidenceFile): FileChange | undefined {
  const patch = storedPatch(diff);
  if (patch?.action !== 'rename') return patch && { path, before, after, patch };
  const { oldName = '', newName = '' } = patch;
  // Git's names are relative to a root, which is what the record's path has in front of the new name.
  const root = path.endsWith(`/${newName}`) ? path.slice(0, -newName.length) : '';
  const renamedFrom = oldName.startsWith('/') ? oldName : root + oldName;
  return renamedFrom.startsWith('/') ? { path, before, after, patch, renamedFrom } : undefined;
}

function storedPatch(diff: string): Patch | undefined {
  const { patches } = parseDiff(diff);
  const [first, ...rest] = patches;
  if (!first || patches.some((patch) => patch.flaws.length > 0)) return undefined;
  if (rest.some((patch) => patch.action !== 'change' || (first.newName && patch.newName !== first.newName)))
    return undefined;
  const hunks = patches.flatMap(changingHunks);
  const doesNothing = first.action === 'change' && hunks.length === 0 && first.executable === undefined;
  return doesNothing || first.action === 'copy' ? undefined : { ...first, hunks };
}

/** The change that takes this one back. */
export function reversedChange({ path, before, after, patch, renamedFrom }: FileChange): FileChange {
  const creates = startsFromNothing(patch) && !before && patch.oldName === undefined;
  return {
    path: renamedFrom ?? path,
    renamedFrom: renamedFrom && path,
    before: after,
    after: before,
    patch: reversedPatch(creates ? { ...patch, action: 'create' } : patch),
  };
}
