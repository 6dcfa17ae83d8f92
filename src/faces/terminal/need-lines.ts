import { overruledWarning } from '../../domain/evidence/overruled';
import { awaitsDefault, type NeedRow, type NeedView } from '../../domain/needs/view';
import { projectOf } from '../../domain/projects';
import type { Comment } from '../../domain/rulings/news';
import { describeRuling } from '../../domain/rulings/wording';
import { trimmed } from '../../domain/text/visible';
import { sentence } from '../../domain/text/words';
import { amendmentWords } from '../../domain/words/changes';
import { notPlainWords } from '../../domain/words/diffs';
import {
  ageOf,
  earlierSentences,
  evidenceWords,
  optionTags,
  originOf,
  paneOf,
  rulingWarnings,
  snoozeWords,
  stateOf,
  toneOfImpact,
  toneOfNeed,
} from '../../domain/words/needs';
import { fileLines } from './diff-lines';
import { type Colours, type Display, flowed, painted, prose, sections } from './layout';
import { headedTable, type TableColumn } from './table';
import { padEnd, visible, widthOf } from './text';

const WIDE = 110;
/** `HHmm-xxxx`: a suffix that is all but always unique. */
const SHORT_ID = -9;

export function paintState(text: string, row: NeedRow, colours: Colours): string {
  return painted(text, toneOfNeed(row), colours);
}

export function paintImpact(text: string, row: NeedRow, colours: Colours): string {
  return painted(text, toneOfImpact(row), colours);
}

/** The heading, then a line for each need. */
export function needTable(rows: readonly NeedRow[], { colours, width, now }: Display): string[] {
  const isWide = width >= WIDE;
  const risk: TableColumn<NeedRow>[] = [
    { heading: 'IMPACT', text: (row) => row.impact, paint: (text, row) => paintImpact(text, row, colours) },
    { heading: 'KIND', text: (row) => row.kind },
  ];
  const flagOf = ({ impact }: NeedRow): string => (!isWide && impact === 'high' ? '! ' : '');
  const columns: TableColumn<NeedRow>[] = [
    { heading: 'ID', text: ({ id }) => (isWide ? id : id.slice(SHORT_ID)), paint: colours.cyan },
    { heading: 'STATE', text: (row) => stateOf(row, now), paint: (text, row) => paintState(text, row, colours) },
    ...(isWide ? risk : []),
    { heading: 'AGE', text: (row) => ageOf(row.createdAt, now), paint: colours.dim, alignRight: true },
    { heading: 'PROJECT', text: (row) => visible(projectOf(row)), most: isWide ? 20 : 12 },
    {
      heading: 'FROM',
      text: (row) => (isWide ? paneOf(row) : visible(row.pane.host)),
      paint: colours.dim,
      most: isWide ? 22 : 8,
    },
    {
      heading: 'TITLE',
      text: (row) => flagOf(row) + (row.amendedAt && row.status === 'open' ? '(amended) ' : '') + visible(row.title),
      least: 16,
    },
  ];
  return headedTable(columns, rows, { colours, width });
}

export function columnHeading(name: string, count: number, { colours }: Display): string {
  return `${colours.bold(colours.yellow(visible(name)))} ${colours.dim(`(${count})`)}`;
}

export function amendmentLines({ amended }: NeedView, { colours, width, now }: Display): string[] {
  if (!amended) return [];
  const { heading, lines } = amendmentWords(amended, now);
  return [
    colours.bold(colours.yellow(heading)),
    ...lines.flatMap((text) => prose(text, width, '  ').map(colours.yellow)),
  ];
}

export function attachmentLines(
  { pictures, links }: NeedView,
  { colours, width }: Display,
  howToOpen: string,
): string[] {
  if (pictures.length + links.length === 0) return [];
  return [
    `${colours.bold('Pictures and links')} ${colours.dim(`(${howToOpen})`)}`,
    ...pictures.flatMap(({ name, state }) =>
      state === 'present'
        ? prose(name, width, '  ')
        : prose(`${name} is ${state} on this host`, width, '  ').map(colours.red),
    ),
    ...links.flatMap((link) => prose(link, width, '  ')),
  ];
}

/** Text is indented below its author, so that no comment can pass for the start of another. */
export function commentLines(comments: Comment[], { colours, width, now }: Display): string[] {
  return comments.flatMap(({ by, at, text }) => [
    `${colours.bold(by === 'person' ? 'The person asked back' : 'The agent wrote')} ${colours.dim(`${ageOf(at, now)} ago`)}`,
    ...prose(text, width, '  '),
  ]);
}

export function threadLines(need: NeedView, display: Display, from = 0): string[] {
  const { colours, width } = display;
  const lines = commentLines(need.comments.slice(from), display);
  if (need.status !== 'open' || !need.askedBack) return lines;
  const waits = need.awaitsReply ? 'The agent has not replied yet. ' : '';
  return [...lines, ...prose(`${waits}It stays open until you rule.`, width).map(colours.dim)];
}

function headLines(need: NeedView, display: Display): string[] {
  const { colours, width, now } = display;
  const facts = [
    paintState(stateOf(need, now), need, colours),
    need.kind,
    paintImpact(`${need.impact} impact`, need, colours),
    need.reversible ? colours.dim('reversible') : colours.red('not reversible'),
  ];
  const dot = colours.dim(' · ');
  const origin = [need.id, `${ageOf(need.createdAt, now)} ago`, originOf(need), visible(need.pane.cwd)];
  return [
    ...prose(need.title, width).map((line) => colours.bold(line)),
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

export function evidenceWarning(need: NeedView, { colours, width }: Display): string[] {
  const paints = {
    none: String,
    fresh: colours.dim,
    'partly-applied': colours.red,
    applied: colours.green,
    stale: colours.red,
    unverifiable: colours.yellow,
  };
  const paint = overruledWarning(need) ? colours.red : paints[need.evidenceState];
  return need.evidenceState === 'none' ? [] : prose(evidenceWords(need), width).map((line) => paint(line));
}

export function notPlainLines(need: NeedView, { colours, width }: Display): string[] {
  const words = notPlainWords(need);
  return words ? prose(words, width).map(colours.yellow) : [];
}

export function earlierLines(need: NeedView, { colours, width }: Display): string[] {
  return earlierSentences(need).flatMap((text) => prose(text, width).map(colours.yellow));
}

function noteLines({ evidence }: NeedView, { colours, width }: Display): string[] {
  return trimmed(evidence.note) ? [colours.bold('Note'), ...prose(evidence.note, width, '  ')] : [];
}

/** The inbox shows the warnings higher up, and gives none here. */
export function rulingLines(
  need: NeedView,
  { colours, width, now }: Display,
  warnings = rulingWarnings(need),
): string[] {
  const lines = need.rulings.flatMap((ruling) => {
    const other = !ruling.verified ? 'unverified' : ruling.outdated ? 'on an earlier form of the ask' : 'replaced';
    const state = ruling.inForce ? 'in force' : ruling.disputed ? 'disputed' : other;
    const when = `${ageOf(ruling.at, now)} ago on ${ruling.host}${ruling.releases ? '' : `, ${state}`}`;
    const said = prose(`${sentence(describeRuling(need, ruling))} (${when})`, width, '  ');
    return ruling.inForce || ruling.disputed ? said : said.map(colours.dim);
  });
  for (const warning of warnings) lines.push(...prose(warning, width, '  ').map(colours.yellow));
  if (need.withdrawal?.note)
    lines.push(...prose(`You withdrew it, with the note: ${need.withdrawal.note}`, width, '  '));
  if (need.status === 'ruled' && !need.ruling) lines.push(`  ${sentence(describeRuling(need, null))}`);
  if (need.ruling) lines.push(colours.dim(`  The asker has ${need.seen ? 'seen it' : 'not seen it yet'}.`));
  return lines.length > 0 ? [colours.bold('Rulings'), ...lines] : [];
}

export function evidenceLines(need: NeedView, { colours }: Display): string[] {
  return sections(...need.evidence.files.map((file) => fileLines(file, need, colours)));
}

export function needLines(need: NeedView, display: Display): string[] {
  return sections(
    headLines(need, display),
    amendmentLines(need, display),
    earlierLines(need, display),
    prose(need.why, display.width),
    optionLines(need, display),
    awaitsDefault(need)
      ? prose(`Without a ruling, it takes the default ${need.default} at ${need.defaultAt}.`, display.width)
      : [],
    need.snoozedUntil ? prose(snoozeWords(need, display.now), display.width) : [],
    noteLines(need, display),
    attachmentLines(need, display, '--open opens them'),
    notPlainLines(need, display),
    evidenceLines(need, display),
    evidenceWarning(need, display),
    threadLines(need, display),
    rulingLines(need, display),
  );
}
