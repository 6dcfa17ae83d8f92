import { bare, type FileText } from './file-text';
import { type Hunk, oldLines } from './patch';
import { findBlocks } from './search';

/** A hunk and the line indexes at which its old lines stand. It can be applied where there is exactly one. */
export interface Located {
  hunk: Hunk;
  old: string[];
  places: number[];
}

/** The stated line wins where it matches; only otherwise is the file searched. */
export function locate(file: FileText, hunks: Hunk[]): Located[] {
  const located = hunks.map((hunk): Located => {
    const old = oldLines(hunk);
    const at = file.count === 0 ? 0 : hunk.oldAt;
    return { hunk, old, places: at !== undefined && matchesAt(file, old, at) ? [at] : [] };
  });
  const lost = located.filter(({ places }) => places.length === 0);
  if (lost.length === 0) return located;
  const blocks = lost.map(({ old }) => old);
  const found = findBlocks(file, blocks);
  for (const [index, item] of lost.entries()) item.places = found[index] ?? [];
  return located;
}

function matchesAt(file: FileText, lines: string[], at: number): boolean {
  return at + lines.length <= file.count && lines.every((line, offset) => bare(line) === bare(file.line(at + offset)));
}

export function isPlaced({ places }: Located): boolean {
  return places.length === 1;
}

export function placeOf({ places }: Located): number {
  return places[0] ?? 0;
}

/** Whether the line endings and the byte-order mark match too. */
export function isExact(file: FileText, located: Located): boolean {
  return located.old.every((line, offset) => line === file.line(placeOf(located) + offset));
}
