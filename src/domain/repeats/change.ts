import type { EvidenceFile } from '../../../schemas/evidence';
import { describeChange, diffLines } from '../evidence/lines';

/** What a diff does to one file, whatever its form, context and line numbers. Each line keeps its `+` or `-`. */
export interface FileChange {
  path: string;
  lines: string[];
  /** The lines that are left once those removed and added again cancel out. Never empty. */
  net: string[];
}

/** The lines that `others` does not match one for one. */
function without(lines: readonly string[], others: readonly string[]): string[] {
  const counts = new Map<string, number>();
  for (const line of others) counts.set(line, (counts.get(line) ?? 0) + 1);
  return lines.filter((line) => {
    const left = counts.get(line) ?? 0;
    counts.set(line, left - 1);
    return left <= 0;
  });
}

export function changeOf(file: EvidenceFile): FileChange {
  const all = diffLines(file.diff);
  const [added = [], removed = []] = ['added', 'removed'].map((wanted) =>
    all.filter(({ kind }) => kind === wanted).map(({ text }) => text.trim()),
  );
  const signed = (plus: string[], minus: string[]): string[] =>
    plus.map((text) => `+${text}`).concat(minus.map((text) => `-${text}`));
  const changed = signed(added, removed);
  // A rename or a change of mode may change no line.
  const lines = changed.length > 0 ? changed : [describeChange(file).replace(/ from .*/, '')];
  const net = signed(without(added, removed), without(removed, added)).filter((line) => line.length > 1);
  return { path: file.path, lines, net: net.length > 0 ? net : lines };
}

export function holds(outer: FileChange, inner: FileChange): boolean {
  return without(inner.net, outer.lines).length === 0;
}

/** The line that is least likely to turn up in another change: the longest added one, or else the longest. */
export function mostTellingLine({ net }: FileChange): string {
  const added = net.filter((line) => line.startsWith('+'));
  return (added.length > 0 ? added : net).reduce((best, line) => (line.length > best.length ? line : best));
}
