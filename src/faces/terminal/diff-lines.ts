import type { EvidenceFile } from '../../../schemas/evidence';
import { type DiffLine, diffLines } from '../../domain/evidence/lines';
import type { NeedView } from '../../domain/needs/view';
import { changeWords } from '../words/files';
import { nameFrom } from '../words/needs';
import type { Colours } from './colours';
import { visible } from './text';

function paint({ kind, text }: DiffLine, colours: Colours): string {
  const shown = visible(text);
  if (kind === 'added') return colours.green(`+${shown}`);
  if (kind === 'removed') return colours.red(`-${shown}`);
  if (kind === 'hunk') return colours.cyan(shown);
  return kind === 'context' ? ` ${shown}` : colours.dim(kind === 'note' ? `\\ ${shown}` : shown);
}

export function paintedDiff(diff: string, colours: Colours): string[] {
  return diffLines(diff).map((line) => paint(line, colours));
}

/** A file's name, counts and coloured diff. The name is given from the asker's folder where it lies below it. */
export function fileLines(file: EvidenceFile, need: NeedView, colours: Colours): string[] {
  const lines = diffLines(file.diff);
  const count = (kind: DiffLine['kind']): number => lines.filter((line) => line.kind === kind).length;
  const name = nameFrom(need.pane.cwd, file.path);
  const change = changeWords(file, need);
  const counts = `${colours.green(`+${count('added')}`)} ${colours.red(`-${count('removed')}`)}`;
  const heading = `${colours.bold(visible(name))}  ${counts}${change && `  ${colours.yellow(visible(change))}`}`;
  return [heading, ...lines.map((line) => paint(line, colours))];
}
