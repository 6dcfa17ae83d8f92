import type { EvidenceFile } from '../../../schemas/evidence';
import { extentOfHunk, parseDiff, withLineFeeds } from './parse';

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
