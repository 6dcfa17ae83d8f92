import type { NeedView } from '../../domain/needs/view';
import { ageOf, originOf, stateOf } from '../need-words';
import { clustersOf, ESCAPE } from '../terminal/clusters';
import type { Look } from '../terminal/colours';
import { evidenceLines, evidenceWarning, prose, rulingLines } from '../terminal/need-lines';
import { paintImpact, paintState } from '../terminal/need-table';
import { visible, widthOf } from '../terminal/text';
import { optionTags } from '../wording';
import { type Choice, choicesOf } from './choices';

/** Parts joined on as many lines as they need. */
export function flowed(parts: readonly string[], joint: string, width: number): string[] {
  const lines: string[] = [];
  for (const part of parts) {
    const longer = `${lines.at(-1)}${joint}${part}`;
    if (lines.length > 0 && widthOf(longer) <= width) lines[lines.length - 1] = longer;
    else lines.push(part);
  }
  return lines;
}

/** Continues a long line below in its own colour. Cutting it off would hide evidence. */
function folded(line: string, { colours, width }: Look): string[] {
  if (line.length <= width / 2 || widthOf(line) <= width) return [line];
  const lines: string[] = [];
  let [text, used, colour] = ['', 0, ''];
  for (const cluster of clustersOf(line)) {
    if (cluster.text.startsWith(ESCAPE)) colour = cluster.text;
    if (used + cluster.width > width && used > 1) {
      lines.push(text);
      [text, used] = [`${colours.dim('↪')}${colour}`, 1];
    }
    text += cluster.text;
    used += cluster.width;
  }
  return [...lines, text];
}

let lastDiff = { of: '', lines: [] as string[] };

/** Kept from one picture to the next, as a diff may run to 4 MiB. */
export function diffLines(need: NeedView, look: Look): string[] {
  const of = JSON.stringify([need.digest, need.pane.cwd, look.width, look.colours.isColorSupported]);
  if (lastDiff.of !== of) lastDiff = { of, lines: evidenceLines(need, look).flatMap((line) => folded(line, look)) };
  return lastDiff.lines;
}

function factLines(need: NeedView, { colours, width, now }: Look): string[] {
  const facts = [
    paintState(stateOf(need, now), need, colours),
    need.kind,
    paintImpact(`${need.impact} impact`, need, colours),
    ...(need.reversible ? [] : [colours.red('not reversible')]),
    ...[originOf(need), `${ageOf(need.createdAt, now)} ago`].map(colours.dim),
  ];
  const extras = [visible(need.pane.cwd), need.id].map(colours.dim);
  const [lines, longer] = [facts, [...facts, ...extras]].map((each) => flowed(each, colours.dim(' · '), width));
  return (longer?.length === lines?.length ? longer : lines) as string[];
}

function choiceLines(need: NeedView, { press, option }: Choice, { colours, width }: Look): string[] {
  const indent = '    ';
  const room = width - indent.length;
  const tags = optionTags(need, option.key).join(', ');
  const label = [
    ...prose(option.label, room).map(colours.bold),
    ...(tags ? prose(`(${tags})`, room).map(colours.green) : []),
  ];
  const consequence = prose(option.consequence, room).map(colours.dim);
  const [first = '', ...rest] = flowed([...flowed(label, ' ', room), ...consequence], '  ', room);
  return [`${colours.bold(colours.cyan(`[${press}]`))} ${first}`, ...rest.map((line) => indent + line)];
}

/** All of an ask but its diff, in parts that a tall pane sets apart. */
export function askParts(need: NeedView, look: Look): string[][] {
  const { colours, width } = look;
  const isWarning = need.evidenceState !== 'fresh';
  const note = need.evidence.note.trim();
  return [
    [...factLines(need, look), ...(isWarning ? evidenceWarning(need, look).map(colours.bold) : [])],
    prose(need.why, width),
    choicesOf(need).flatMap((choice) => choiceLines(need, choice, look)),
    note
      ? prose(`Evidence: ${note}`, width).map((line, at) => (at > 0 ? line : line.replace(/^\S+/, colours.bold)))
      : [],
    rulingLines(need, look),
  ];
}
