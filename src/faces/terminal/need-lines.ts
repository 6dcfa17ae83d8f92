import { overruledWarning } from '../../domain/evidence/overruled';
import { awaitsDefault, type NeedView } from '../../domain/needs/view';
import { describeRuling } from '../../domain/rulings/wording';
import { trimmed } from '../../domain/text/visible';
import { sentence } from '../../domain/text/words';
import { rulingWarnings } from '../../domain/words/needs';
import { earlierSentences } from '../words/earlier';
import { notPlainWords } from '../words/files';
import { ageOf, evidenceWords, optionTags, originOf, stateOf } from '../words/needs';
import { snoozeWords } from '../words/snooze';
import { amendmentLines } from './amendment-lines';
import { attachmentLines } from './attachment-lines';
import type { Display } from './colours';
import { fileLines } from './diff-lines';
import { flowed, prose, sections } from './layout';
import { paintImpact, paintState } from './need-table';
import { padEnd, visible, widthOf } from './text';
import { threadLines } from './thread-lines';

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
