import type { EvidenceFile, FilePart } from '../../../schemas/evidence';
import { diffLines, storedChangeOf } from './stored';

/** A file of a diff, and how many pieces it has that can be taken apart: its hunks, or one for the whole file. */
export interface Divided {
  path: string;
  count: number;
}

/** Only a plain edit divides. A hunk of a rename or of a change of mode would bring along what was not picked. */
function pieceCount(file: EvidenceFile): number {
  const shown = diffLines(file.diff).filter(({ kind }) => kind === 'hunk').length;
  const patch = shown > 1 ? storedChangeOf(file)?.patch : undefined;
  return patch?.action === 'change' && patch.executable === undefined && patch.hunks.length === shown ? shown : 1;
}

/** One entry for each path. Another tool may list a file twice, and it then goes whole. */
export function divided(files: readonly EvidenceFile[]): Divided[] {
  const counts = new Map<string, number>();
  for (const file of files) counts.set(file.path, counts.has(file.path) ? 1 : pieceCount(file));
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
