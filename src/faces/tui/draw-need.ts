import { diffLines } from '../../domain/evidence/stored';
import { type Choice, choicesOf } from '../../domain/inbox/actions/needs';
import type { NeedView } from '../../domain/needs/view';
import { trimmed } from '../../domain/text/visible';
import { nameFrom } from '../../domain/text/words';
import { fileWords } from '../../domain/words/diffs';
import { optionTags } from '../../domain/words/needs';
import { fileLines, paintedDiff } from '../terminal/diff-lines';
import { type Display, flowed, folded, prose } from '../terminal/layout';
import {
  amendmentLines,
  attachmentLines,
  commentLines,
  earlierLines,
  evidenceLines,
  evidenceWarning,
  notPlainLines,
  rulingLines,
  threadLines,
} from '../terminal/need-lines';
import { truncate, visible } from '../terminal/text';
import { type Detail, type Diff, frameCache } from './screen';
import type { Picking, Piece } from './state';

function diffOf(need: NeedView, display: Display): Diff {
  const lines = evidenceLines(need, display).map((line) => folded(line, display));
  const changedAt = diffLines(need.evidence.files[0]?.diff ?? '').findIndex(
    ({ kind }) => kind === 'added' || kind === 'removed',
  );
  const isNameOneLine = lines[0]?.length === 1;
  return { lines: lines.flat(), lead: isNameOneLine ? lines.slice(1, 1 + changedAt).flat().length : 0 };
}

const cachedDiff = frameCache<Diff>();

export function drawnDiff(need: NeedView, display: Display): Diff {
  const { digest, ruling, pane, evidence } = need;
  const key = [digest, ruling?.only, pane.cwd, evidence.links, display.width, display.colours.isColorSupported];
  return cachedDiff(key, () => diffOf(need, display));
}

function choiceLines(need: NeedView, { press, option }: Choice, { colours, width }: Display): string[] {
  const indent = '    ';
  const room = width - indent.length;
  const isStale = need.evidenceState === 'stale' && need.applyOn === option.key;
  const tags = [
    ...optionTags(isStale ? { ...need, applyOn: '' } : need, option.key),
    ...(isStale ? ['its diff is stale'] : []),
  ].join(', ');
  const label = [
    ...prose(option.label, room).map(colours.bold),
    ...(tags ? prose(`(${tags})`, room).map(isStale ? colours.red : colours.green) : []),
  ];
  const consequence = prose(option.consequence, room).map(colours.dim);
  const [first = '', ...rest] = flowed([...flowed(label, ' ', room), ...consequence], '  ', room);
  return [`${colours.bold(colours.cyan(`[${press}]`))} ${first}`, ...rest.map((line) => indent + line)];
}

/** A long first diff must not hide that there are others. */
function fileNames({ evidence: { files }, pane }: NeedView, { colours, width }: Display): string[] {
  if (files.length < 2) return [];
  const names = files.map(({ path }) => visible(nameFrom(pane.cwd, path)));
  return [truncate(`${colours.bold(`${files.length} files:`)} ${names.join(', ')}`, width)];
}

/** The paragraphs of an ask, without its diff. `head` has its facts. */
export function askParts(need: NeedView, head: string[], warnings: string[][], display: Display): string[][] {
  const { colours, width } = display;
  const isWarning = need.evidenceState !== 'fresh';
  const note = trimmed(need.evidence.note);
  // Only the latest exchange stands above the options, which a long thread would push out of sight.
  const latest = Math.max(0, need.comments.length - 2);
  return [
    [...head, ...(isWarning ? evidenceWarning(need, display).map(colours.bold) : [])],
    ...warnings,
    earlierLines(need, display),
    prose(need.why, width),
    threadLines(need, display, latest),
    choicesOf(need).flatMap((choice) => choiceLines(need, choice, display)),
    note
      ? prose(`Evidence: ${note}`, width).map((line, at) => (at > 0 ? line : line.replace(/^\S+/, colours.bold)))
      : [],
    amendmentLines(need, display),
    attachmentLines(need, display, 'O opens them'),
    notPlainLines(need, display),
    latest > 0 ? [colours.dim('Earlier in the thread'), ...commentLines(need.comments.slice(0, latest), display)] : [],
    rulingLines(need, display, []),
    fileNames(need, display),
  ];
}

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

const cachedPiece = frameCache<string[]>();

function drawnPiece(picking: Picking, display: Display): string[] {
  const { need, pieces, at } = picking;
  return cachedPiece([need.id, need.digest, at, display.width], () =>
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
  return {
    title: `Take part: ${need.title}`,
    parts: [[...flowed(facts, '   ', width), ...warning]],
    diff: { lines, lead: 0 },
  };
}
