import type { EvidenceFile, FilePart } from '../../../schemas/evidence';
import { extentOfHunk, parseDiff, withLineFeeds } from './parse';
import { changingHunks, type Patch, reversed, startsFromNothing } from './patch';

/** One file of a need's evidence, with its diff read. */
export interface FileChange extends Pick<EvidenceFile, 'path' | 'before' | 'after'> {
  patch: Patch;
  renamedFrom?: string;
}

/** Undefined where the stored diff is not one change to one file. */
export function storedChangeOf({ path, diff, before, after }: EvidenceFile): FileChange | undefined {
  const { patches } = parseDiff(diff);
  const [first, ...rest] = patches;
  if (!first || first.action === 'copy' || patches.some(({ flaws }) => flaws.length > 0)) return undefined;
  if (rest.some(({ action, newName }) => action !== 'change' || (first.newName && newName !== first.newName)))
    return undefined;
  const patch = { ...first, hunks: patches.flatMap(changingHunks) };
  if (patch.action === 'change' && patch.hunks.length === 0 && patch.executable === undefined) return undefined;
  if (patch.action !== 'rename') return { path, before, after, patch };
  const { oldName = '', newName = '' } = patch;
  // Git's names are relative to a root, which is what the record's path has in front of the new name.
  const root = path.endsWith(`/${newName}`) ? path.slice(0, -newName.length) : '';
  const renamedFrom = oldName.startsWith('/') ? oldName : root + oldName;
  return renamedFrom.startsWith('/') ? { path, before, after, patch, renamedFrom } : undefined;
}

/** The change that takes this one back. */
export function reversedChange({ path, before, after, patch, renamedFrom }: FileChange): FileChange {
  const { action, oldName, newName, executable, hunks } = patch;
  const creates = action === 'create' || (startsFromNothing(patch) && !before && oldName === undefined);
  const back: Patch = {
    action: action === 'delete' ? 'create' : action,
    oldName: newName,
    newName: oldName,
    executable: executable === undefined || creates ? undefined : !executable,
    hunks: hunks.map(reversed),
    flaws: [],
  };
  if (creates) back.action = 'delete';
  return { path: renamedFrom ?? path, renamedFrom: renamedFrom && path, before: after, after: before, patch: back };
}

export interface DiffLine {
  kind: 'header' | 'hunk' | 'context' | 'added' | 'removed' | 'note';
  text: string;
}

const KINDS: Record<string, DiffLine['kind']> = { ' ': 'context', '+': 'added', '-': 'removed', '\\': 'note' };

/** Any text as lines to show, each without its marker. */
export function diffLines(diff: string): DiffLine[] {
  const lines = withLineFeeds(diff)
    .replace(/\r(?=\n|$)/g, '')
    .split('\n');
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

/** A file of a diff, and how many pieces it has that can be taken apart: its hunks, or one for the whole file. */
export interface Divided {
  path: string;
  count: number;
}

/** One entry for each path. Another tool may list a file twice, and it then goes whole. */
export function divided(files: readonly EvidenceFile[]): Divided[] {
  const counts = new Map<string, number>();
  for (const file of files) {
    const shown = diffLines(file.diff).filter(({ kind }) => kind === 'hunk').length;
    const patch = shown > 1 && !counts.has(file.path) ? storedChangeOf(file)?.patch : undefined;
    // Only a plain edit divides. A hunk of a rename or of a change of mode would bring along what was not picked.
    const divides = patch?.action === 'change' && patch.executable === undefined && patch.hunks.length === shown;
    counts.set(file.path, divides ? shown : 1);
  }
  return [...counts].map(([path, count]) => ({ path, count }));
}

export function upTo(count: number): number[] {
  return Array.from({ length: count }, (_, at) => at + 1);
}

/** Whether a part includes a file's piece, counted from 1. With no part given, the whole diff is meant. */
export type PieceTest = (path: string, piece: number) => boolean;

export function pieceTestOf(part: readonly FilePart[] | undefined): PieceTest {
  if (!part) return () => true;
  const files = new Map(part.map(({ path, hunks }) => [path, hunks && new Set(hunks)]));
  return (path, piece) => files.has(path) && (files.get(path)?.has(piece) ?? true);
}

/** The pieces that `isTaken` picks, in the one form in which a part is stored and compared. */
export function partWith(files: readonly Divided[], isTaken: PieceTest): FilePart[] {
  return files.flatMap(({ path, count }) => {
    const hunks = upTo(count).filter((piece) => isTaken(path, piece));
    return hunks.length === 0 ? [] : [hunks.length === count ? { path } : { path, hunks }];
  });
}

/** Whether all of `inner` is in `outer`. Either is the whole diff where it is not given. */
export function covers(outer: readonly FilePart[] | undefined, inner: readonly FilePart[] | undefined): boolean {
  if (!outer || !inner) return !outer;
  const isTaken = pieceTestOf(outer);
  // No hunk is number 0, so only a whole file includes it.
  return inner.every(({ path, hunks = [0] }) => hunks.every((hunk) => isTaken(path, hunk)));
}
