import { diffLines } from '../../domain/evidence/lines';
import { nameFrom } from '../../domain/text/words';
import type { Display } from '../terminal/colours';
import { fileLines, paintedDiff } from '../terminal/diff-lines';
import { flowed, folded, prose } from '../terminal/layout';
import { evidenceWarning } from '../terminal/need-lines';
import { fileWords } from '../words/files';
import type { Detail } from './draw-detail';
import { frameCache } from './frame-cache';
import type { Picking, Piece } from './state';

/** How many pieces on each side of the one shown are in the strip. */
const STRIP_REACH = 7;

function pieceLines({ need }: Picking, { path, hunk, of }: Piece, { colours, width }: Display): string[] {
  const files = need.evidence.files.filter((file) => file.path === path);
  const [file] = files;
  if (of === 1 || !file) return files.flatMap((each) => fileLines(each, need, colours));
  const starts = diffLines(file.diff).flatMap(({ kind }, at) => (kind === 'hunk' ? [at] : []));
  const name = [`${nameFrom(need.pane.cwd, path)}, hunk ${hunk} of ${of}`, fileWords(file, need)];
  return [
    ...prose(name.filter(Boolean).join(', '), width).map(colours.bold),
    ...paintedDiff(file.diff, colours).slice(starts[hunk - 1], starts[hunk]),
  ];
}

const cached = frameCache<string[]>();

function drawnPiece(picking: Picking, display: Display): string[] {
  const { need, pieces, at } = picking;
  return cached([need.id, need.digest, at, display.width], () =>
    pieceLines(picking, pieces[at] as Piece, display).flatMap((line) => folded(line, display)),
  );
}

function stripOf({ pieces, at }: Picking, { colours }: Display): string {
  const from = Math.max(0, at - STRIP_REACH);
  const signs = pieces.slice(from, at + STRIP_REACH + 1).map(({ isTaken }, offset) => {
    const sign = isTaken === undefined ? '·' : isTaken ? colours.green('y') : colours.red('n');
    return from + offset === at ? `[${sign}]` : sign;
  });
  return signs.join(' ');
}

export function pickerDetail(picking: Picking, display: Display): Detail {
  const { colours, width } = display;
  const { need, pieces } = picking;
  const taken = pieces.filter(({ isTaken }) => isTaken).length;
  const facts = [stripOf(picking, display), `${taken} of ${pieces.length} taken`, colours.dim('the rest is left')];
  const warning = need.evidenceState === 'fresh' ? [] : evidenceWarning(need, display);
  const lines = drawnPiece(picking, display);
  return { parts: [[...flowed(facts, '   ', width), ...warning]], diff: { lines, lead: 0 } };
}
