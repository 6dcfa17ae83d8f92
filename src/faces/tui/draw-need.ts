import { diffLines } from '../../domain/evidence/lines';
import type { NeedView } from '../../domain/needs/view';
import { trimmed } from '../../domain/text/visible';
import { nameFrom } from '../../domain/text/words';
import { amendmentLines } from '../terminal/amendment-lines';
import { attachmentLines } from '../terminal/attachment-lines';
import type { Display } from '../terminal/colours';
import { flowed, folded, prose } from '../terminal/layout';
import { earlierLines, evidenceLines, evidenceWarning, notPlainLines, rulingLines } from '../terminal/need-lines';
import { paintImpact, paintState } from '../terminal/need-table';
import { truncate, visible } from '../terminal/text';
import { commentLines, threadLines } from '../terminal/thread-lines';
import { type Choice, choicesOf } from '../words/choices';
import { ageOf, OVERDUE_WORDS, optionTags, originOf, stateOf } from '../words/needs';
import { frameCache } from './frame-cache';

export interface Diff {
  lines: string[];
  /** How many lines lie between the first file's name and its first change. */
  lead: number;
}

function diffOf(need: NeedView, display: Display): Diff {
  const lines = evidenceLines(need, display).map((line) => folded(line, display));
  const changedAt = diffLines(need.evidence.files[0]?.diff ?? '').findIndex(
    ({ kind }) => kind === 'added' || kind === 'removed',
  );
  const isNameOneLine = lines[0]?.length === 1;
  return { lines: lines.flat(), lead: isNameOneLine ? lines.slice(1, 1 + changedAt).flat().length : 0 };
}

const cached = frameCache<Diff>();

export function drawnDiff(need: NeedView, display: Display): Diff {
  const { digest, ruling, pane, evidence } = need;
  const key = [digest, ruling?.only, pane.cwd, evidence.links, display.width, display.colours.isColorSupported];
  return cached(key, () => diffOf(need, display));
}

function factLines(need: NeedView, { colours, width, now }: Display): string[] {
  const facts = [
    paintState(stateOf(need, now), need, colours),
    need.kind,
    paintImpact(`${need.impact} impact`, need, colours),
    ...(need.reversible ? [] : [colours.red('not reversible')]),
    ...(need.amended ? [colours.yellow('amended')] : []),
    ...[originOf(need), `${ageOf(need.createdAt, now)} ago`].map(colours.dim),
  ];
  const extras = [visible(need.pane.cwd), need.id].map(colours.dim);
  const [lines, longer] = [facts, [...facts, ...extras]].map((each) => flowed(each, colours.dim(' · '), width));
  return (longer?.length === lines?.length ? longer : lines) as string[];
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

/** The paragraphs of an ask, without its diff. */
export function askParts(need: NeedView, display: Display): string[][] {
  const { colours, width } = display;
  const isWarning = need.evidenceState !== 'fresh';
  const note = trimmed(need.evidence.note);
  // Only the latest exchange stands above the options, which a long thread would push out of sight.
  const latest = Math.max(0, need.comments.length - 2);
  return [
    [...factLines(need, display), ...(isWarning ? evidenceWarning(need, display).map(colours.bold) : [])],
    need.overdue && !need.held ? prose(OVERDUE_WORDS, width).map(colours.yellow) : [],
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
    rulingLines(need, display),
    fileNames(need, display),
  ];
}
