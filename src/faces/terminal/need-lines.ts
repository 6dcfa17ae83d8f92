import type { EvidenceFile } from '../../../schemas/evidence';
import { isPutOff } from '../../domain/deferral';
import { overruledWarning } from '../../domain/evidence/overruled';
import { divided, pieceTestOf } from '../../domain/evidence/stored';
import { awaitsDefault, type NeedRow, type NeedView } from '../../domain/needs/view';
import { projectOf } from '../../domain/projects';
import type { Comment } from '../../domain/rulings/news';
import { describeRuling } from '../../domain/rulings/wording';
import { trimmed, visible } from '../../domain/text/visible';
import { nameFrom, sentence } from '../../domain/text/words';
import { fileWords, notPlainWords, type ShownLine, shownLines } from '../../domain/words/diffs';
import {
  ageOf,
  amendmentWords,
  deferralWords,
  earlierSentences,
  evidenceWords,
  optionTags,
  originOf,
  paneOf,
  rulingWarnings,
  stateOf,
  type Tone,
  toneOfImpact,
  toneOfNeed,
} from '../../domain/words/needs';
import { type Colour, type Colours, type Display, flowed, painted, paragraph, prose, sections, titled } from './layout';
import { headedTable, type TableColumn, WIDE } from './table';
import { padEnd, widthOf } from './text';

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

/** A file's name, counts and coloured diff. The name is given from the asker's folder where it lies below it. */
export function fileLines(file: EvidenceFile, need: NeedView, colours: Colours): string[] {
  const lines = shownLines(file.diff);
  const count = (kind: ShownLine['kind']): number => lines.filter((line) => line.kind === kind).length;
  const name = nameFrom(need.pane.cwd, file.path);
  const change = fileWords(file, need);
  const counts = `${colours.green(`+${count('added')}`)} ${colours.red(`-${count('removed')}`)}`;
  const heading = `${colours.bold(visible(name))}  ${counts}${change && `  ${colours.yellow(visible(change))}`}`;
  const hunks = divided(need.evidence.files.filter(({ path }) => path === file.path))[0]?.count ?? 1;
  const only = need.ruling?.only;
  const isTaken = only && pieceTestOf(only.filter(({ path }) => path === file.path));
  const fate = (piece: number): string => {
    if (!isTaken) return '';
    return `  ${isTaken(file.path, piece) ? colours.green('taken') : colours.red('left')}`;
  };
  if (hunks === 1) return [heading + fate(1), ...lines.map((line) => paint(line, colours))];
  let hunk = 0;
  const tag = ({ kind }: ShownLine): string =>
    kind === 'hunk' ? `  ${colours.bold(`hunk ${++hunk}`)}${fate(hunk)}` : '';
  return [heading, ...lines.map((line) => paint(line, colours) + tag(line))];
}

/** `HHmm-xxxx`: a suffix that is all but always unique. */
const SHORT_ID = -9;

/** The heading, then a line for each need. */
export function needTable(rows: readonly NeedRow[], { colours, width, now }: Display): string[] {
  const isWide = width >= WIDE;
  const byTone = (toneOf: (row: NeedRow) => Tone) => (text: string, row: NeedRow) =>
    painted(text, toneOf(row), colours);
  const fromOf = (row: NeedRow): string => (isWide ? paneOf(row) : visible(row.pane.host));
  const flagOf = ({ impact }: NeedRow): string => (!isWide && impact === 'high' ? '! ' : '');
  const amendedOf = ({ amendedAt, status }: NeedRow): string => (amendedAt && status === 'open' ? '(amended) ' : '');
  const columns: TableColumn<NeedRow>[] = [
    { heading: 'ID', text: ({ id }) => (isWide ? id : id.slice(SHORT_ID)), paint: colours.cyan },
    { heading: 'STATE', text: (row) => stateOf(row, now), paint: byTone(toneOfNeed) },
    { heading: 'IMPACT', text: (row) => row.impact, paint: byTone(toneOfImpact), isHidden: !isWide },
    { heading: 'KIND', text: (row) => row.kind, isHidden: !isWide },
    { heading: 'AGE', text: (row) => ageOf(row.createdAt, now), paint: colours.dim, alignRight: true },
    { heading: 'PROJECT', text: (row) => visible(projectOf(row)), most: isWide ? 20 : 12 },
    { heading: 'FROM', text: fromOf, paint: colours.dim, most: isWide ? 22 : 8 },
    { heading: 'TITLE', text: (row) => flagOf(row) + amendedOf(row) + visible(row.title), least: 16 },
  ];
  return headedTable(columns, rows, { colours, width });
}

export function columnHeading(name: string, count: number, { colours }: Display): string {
  return `${colours.bold(colours.yellow(visible(name)))} ${colours.dim(`(${count})`)}`;
}

export function amendmentLines({ amended }: NeedView, display: Display): string[] {
  if (!amended) return [];
  const { heading, lines } = amendmentWords(amended, display.now);
  return [painted(heading, 'due', display.colours), ...paragraph(lines, display, 'yellow', '  ')];
}

export function attachmentLines({ pictures, links }: NeedView, display: Display, howToOpen: string): string[] {
  if (pictures.length + links.length === 0) return [];
  const { colours, width } = display;
  return [
    `${colours.bold('Pictures and links')} ${colours.dim(`(${howToOpen})`)}`,
    ...pictures.flatMap(({ name, state }) =>
      state === 'present'
        ? prose(name, width, '  ')
        : paragraph(`${name} is ${state} on this host`, display, 'red', '  '),
    ),
    ...links.flatMap((link) => prose(link, width, '  ')),
  ];
}

/** Text is indented below its author, so that no comment can pass for the start of another. */
export function commentLines(comments: Comment[], { colours, width, now, reader }: Display): string[] {
  const person = reader ? 'You' : 'The person';
  return comments.flatMap(({ by, at, text }) => [
    `${colours.bold(by === 'person' ? `${person} asked back` : 'The agent wrote')} ${colours.dim(`${ageOf(at, now)} ago`)}`,
    ...prose(text, width, '  '),
  ]);
}

export function threadLines(need: NeedView, display: Display, from = 0): string[] {
  const lines = commentLines(need.comments.slice(from), display);
  if (need.status !== 'open' || !need.askedBack) return lines;
  const waits = need.awaitsReply ? 'The agent has not replied yet. ' : '';
  return [...lines, ...paragraph(`${waits}It stays open until you rule.`, display, 'dim')];
}

function headLines(need: NeedView, display: Display): string[] {
  const { colours, width, now } = display;
  const facts = [
    painted(stateOf(need, now), toneOfNeed(need), colours),
    need.kind,
    painted(`${need.impact} impact`, toneOfImpact(need), colours),
    need.reversible ? colours.dim('reversible') : colours.red('not reversible'),
  ];
  const dot = colours.dim(' · ');
  const origin = [need.id, `${ageOf(need.createdAt, now)} ago`, originOf(need), visible(need.pane.cwd)];
  return [
    ...paragraph(need.title, display, 'bold'),
    ...flowed(facts, dot, width),
    ...flowed(origin.map(colours.dim), dot, width),
  ];
}

function optionLines(need: NeedView, { colours, width }: Display): string[] {
  const keyWidth = need.options.reduce((most, option) => Math.max(most, option.key.length), 0);
  const indent = ' '.repeat(keyWidth + 4);
  return need.options.flatMap((option) => {
    const [first = '', ...rest] = prose(option.label, width, indent);
    const label = [`  ${colours.bold(colours.cyan(padEnd(option.key, keyWidth)))}  ${first.trimStart()}`, ...rest];
    const tags = optionTags(need, option.key).join(', ');
    const fitsBeside = rest.length === 0 && widthOf(first) + tags.length + 2 <= width;
    if (tags && fitsBeside) label[0] += `  ${colours.green(tags)}`;
    else if (tags) label.push(...prose(tags, width, indent).map(colours.green));
    return [...label, ...prose(option.consequence, width, indent).map(colours.dim)];
  });
}

/** Any other state of a diff is a danger. */
const EVIDENCE_COLOURS: Record<string, Colour> = { fresh: 'dim', applied: 'green', unverifiable: 'yellow' };

export function evidenceWarning(need: NeedView, display: Display): string[] {
  const colour = overruledWarning(need) ? 'red' : (EVIDENCE_COLOURS[need.evidenceState] ?? 'red');
  return need.evidenceState === 'none' ? [] : paragraph(evidenceWords(need), display, colour);
}

/** The inbox shows the warnings higher up, and gives none here. */
export function rulingLines(need: NeedView, display: Display, warnings = rulingWarnings(need)): string[] {
  const { colours, width, now } = display;
  const lines = need.rulings.flatMap((ruling) => {
    const other = !ruling.verified ? 'unverified' : ruling.outdated ? 'on an earlier form of the ask' : 'replaced';
    const state = ruling.inForce ? 'in force' : ruling.disputed ? 'disputed' : other;
    const when = `${ageOf(ruling.at, now)} ago on ${ruling.host}${ruling.releases ? '' : `, ${state}`}`;
    const said = prose(`${sentence(describeRuling(need, ruling, display.reader))} (${when})`, width, '  ');
    return ruling.inForce || ruling.disputed ? said : said.map(colours.dim);
  });
  lines.push(...paragraph(warnings, display, 'yellow', '  '));
  if (need.withdrawal?.note)
    lines.push(...prose(`You withdrew it, with the note: ${need.withdrawal.note}`, width, '  '));
  if (need.status === 'ruled' && !need.ruling) lines.push(`  ${sentence(describeRuling(need, null))}`);
  if (need.ruling) lines.push(colours.dim(`  The asker has ${need.seen ? 'seen it' : 'not seen it yet'}.`));
  return titled('Rulings', lines, display);
}

export function evidenceLines(need: NeedView, { colours }: Display): string[] {
  return sections(...need.evidence.files.map((file) => fileLines(file, need, colours)));
}

export function needLines(need: NeedView, display: Display): string[] {
  const { note } = need.evidence;
  const fallback = `Without a ruling, it takes the default ${need.default} at ${need.defaultAt}.`;
  return sections(
    headLines(need, display),
    amendmentLines(need, display),
    paragraph(earlierSentences(need), display, 'yellow'),
    prose(need.why, display.width),
    optionLines(need, display),
    paragraph(awaitsDefault(need) && fallback, display),
    paragraph(isPutOff(need) && deferralWords(need, display.now), display),
    trimmed(note) ? titled('Note', prose(note, display.width, '  '), display) : [],
    attachmentLines(need, display, '--open opens them'),
    paragraph(notPlainWords(need), display, 'yellow'),
    evidenceLines(need, display),
    evidenceWarning(need, display),
    threadLines(need, display),
    rulingLines(need, display),
  );
}
