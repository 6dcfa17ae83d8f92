import type { EvidenceFile } from '../../../schemas/evidence';
import { extentOfHunk, parseDiff, withLineFeeds } from './parse';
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

export interface DiffLine {
  kind: 'header' | 'hunk' | 'context' | 'added' | 'removed' | 'note';
  text: string;
}

const KINDS: Record<string, DiffLine['kind']> = { ' ': 'context', '+': 'added', '-': 'removed', '\\': 'note' };

/** Any text as lines to show, each without its marker. */
export function diffLines(diff: string): DiffLine[] {
  const lines = withLineFeeds(diff)
    .split('\n')
    .map((line) => (line.endsWith('\r') ? line.slice(0, -1) : line));
  if (lines.at(-1) === '') lines.pop();
  let hunkEnd = 0;
  let inGit = false;
  return lines.map((line, at): DiffLine => {
    const kind = KINDS[line.charAt(0)];
    if (at < hunkEnd) return { kind: kind ?? 'context', text: kind === 'note' ? line.slice(1).trim() : line.slice(1) };
    if (line.startsWith('@@')) {
      hunkEnd = extentOfHunk(lines, at, inGit).end;
      return { kind: 'hunk', text: line };
    }
    inGit ||= line.startsWith('diff --git ');
    const namesFile =
      (line.startsWith('--- ') && lines[at + 1]?.startsWith('+++ ')) ||
      (line.startsWith('+++ ') && lines[at - 1]?.startsWith('--- '));
    // Another tool's diff may have changes with no `@@` above them; they still count.
    if (!namesFile && (kind === 'added' || kind === 'removed')) return { kind, text: line.slice(1) };
    return { kind: 'header', text: line };
  });
}

export function changedLineCount(diff: string): number {
  return diffLines(diff).filter((line) => line.kind === 'added' || line.kind === 'removed').length;
}

/** What happens to the file besides its lines changing; empty for a plain edit. */
export function describeChange(file: EvidenceFile): string {
  const [patch] = parseDiff(file.diff).patches;
  if (!patch) return '';
  if (patch.action === 'delete') return 'deleted';
  if (patch.action === 'create' || file.before === '') return patch.executable ? 'new file, executable' : 'new file';
  const parts = patch.action === 'rename' ? [`renamed from ${patch.oldName}`] : [];
  if (patch.executable !== undefined) parts.push(patch.executable ? 'made executable' : 'no longer executable');
  return parts.join(', ');
}
