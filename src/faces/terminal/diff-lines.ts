import type { EvidenceFile } from '../../../schemas/evidence';
import { divided, pieceTestOf } from '../../domain/evidence/pieces';
import type { NeedView } from '../../domain/needs/view';
import { nameFrom } from '../../domain/text/words';
import { fileWords, type ShownLine, shownLines } from '../../domain/words/diffs';
import type { Colours } from './layout';
import { visible } from './text';

function paint({ kind, parts }: ShownLine, colours: Colours): string {
  const shown = parts.join('');
  if (kind === 'added') return colours.green(`+${shown}`);
  if (kind === 'removed') return colours.red(`-${shown}`);
  if (kind === 'hunk') return colours.cyan(shown);
  return kind === 'context' ? ` ${shown}` : colours.dim(kind === 'note' ? `\\ ${shown}` : shown);
}

export function paintedDiff(diff: string, colours: Colours): string[] {
  return shownLines(diff).map((line) => paint(line, colours));
}

/** Says whether a partial ruling took a piece; nothing under any other ruling. */
function fateOf({ path }: EvidenceFile, { ruling }: NeedView, colours: Colours): (piece: number) => string {
  if (!ruling?.only) return () => '';
  const isTaken = pieceTestOf(ruling.only.filter((part) => part.path === path));
  return (piece) => `  ${isTaken(path, piece) ? colours.green('taken') : colours.red('left')}`;
}

/** A file's name, counts and coloured diff. The name is given from the asker's folder where it lies below it. */
export function fileLines(file: EvidenceFile, need: NeedView, colours: Colours): string[] {
  const lines = shownLines(file.diff);
  const count = (kind: ShownLine['kind']): number => lines.filter((line) => line.kind === kind).length;
  const name = nameFrom(need.pane.cwd, file.path);
  const change = fileWords(file, need);
  const counts = `${colours.green(`+${count('added')}`)} ${colours.red(`-${count('removed')}`)}`;
  const heading = `${colours.bold(visible(name))}  ${counts}${change && `  ${colours.yellow(visible(change))}`}`;
  const hunks = divided(need.evidence.files.filter(({ path }) => path === file.path))[0]?.count ?? 1;
  const fate = fateOf(file, need, colours);
  if (hunks === 1) return [heading + fate(1), ...lines.map((line) => paint(line, colours))];
  let hunk = 0;
  const tag = ({ kind }: ShownLine): string =>
    kind === 'hunk' ? `  ${colours.bold(`hunk ${++hunk}`)}${fate(hunk)}` : '';
  return [heading, ...lines.map((line) => paint(line, colours) + tag(line))];
}
