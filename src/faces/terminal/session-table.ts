import { groupsAmong, hostsOf, type Member } from '../../domain/dialogs/same';
import type { Mark } from '../../domain/sessions/mark';
import { isHealthInDoubt, type SessionRow, shortSessionId } from '../../domain/sessions/rows';
import type { DialogRow } from '../../domain/sessions/transitions';
import { rowOf, visible } from '../../domain/text/visible';
import { howToAnswer } from '../../domain/words/dialogs';
import { ageOf, compact } from '../../domain/words/needs';
import { leftOutWords, type Review, reviewHeading } from '../../domain/words/review';
import { changesWords, explain, hasUsage, markWords, usageFigures, waitWord } from '../../domain/words/sessions';
import { type Colour, type Display, paragraph, prose, sections } from './layout';
import { paintedDiff } from './need-lines';
import { headedTable, type TableColumn, WIDE } from './table';
import { truncate } from './text';

export const MARKS: Record<Mark, { sign: string; colour: Colour }> = {
  'needs-you': { sign: '?', colour: 'yellow' },
  working: { sign: '▸', colour: 'blue' },
  'on-its-work': { sign: '⏳', colour: 'blue' },
  parked: { sign: '◷', colour: 'dim' },
  done: { sign: '✓', colour: 'green' },
  idle: { sign: '·', colour: 'dim' },
  errored: { sign: '✗', colour: 'red' },
  ended: { sign: '·', colour: 'dim' },
  stopped: { sign: '■', colour: 'dim' },
  unknown: { sign: '?', colour: 'magenta' },
};

function noteOf(session: SessionRow, now: number): string {
  const { notSorted, foldedInto, wait, dialogs, changes } = session;
  const doubt = isHealthInDoubt(session) && '[health unknown]';
  const sorting = foldedInto ? `[see need ${foldedInto}]` : notSorted && `[Not sorted: ${notSorted}]`;
  const note = wait && dialogs.length > 1 ? `${dialogs.length} dialogs are open` : explain(session, now);
  const files = changes?.files && !session.turn ? `[${changesWords({ ...changes, names: [] })}]` : '';
  return visible(compact(doubt, sorting, files, note).join(' '));
}

function factColumns(sessions: readonly SessionRow[], { colours, width, now }: Display): TableColumn<SessionRow>[] {
  const isWide = width >= WIDE;
  const usageOf = (session: SessionRow): string => usageFigures(session).join(' / ');
  const placeOf = ({ host, loc }: SessionRow): string => visible(loc ? `${host} ${loc}` : host);
  return [
    { heading: 'SESSION', text: ({ id }) => visible(shortSessionId(id)), paint: colours.cyan },
    {
      heading: 'STATE',
      text: (session) => `${MARKS[session.mark].sign} ${waitWord(session) ?? markWords(session.mark)}`,
      paint: (text, { mark }) => colours[MARKS[mark].colour](text),
    },
    { heading: 'AGENT', text: ({ agent }) => visible(agent), most: 10, isHidden: !isWide },
    { heading: 'FOR', text: ({ since }) => ageOf(since, now), paint: colours.dim, alignRight: true },
    { heading: 'PROJECT', text: ({ project }) => visible(project), most: isWide ? 20 : 12 },
    { heading: 'WHERE', text: placeOf, paint: colours.dim, most: isWide ? 24 : 14 },
    {
      heading: 'TASK',
      text: ({ task }) => rowOf(task),
      most: isWide ? 24 : 12,
      isHidden: !sessions.some(({ task }) => task),
    },
    { heading: 'CONTEXT / COST', text: usageOf, paint: colours.dim, isHidden: !isWide || !sessions.some(hasUsage) },
  ];
}

/** The heading, then a line for each session. */
export function sessionTable(sessions: readonly SessionRow[], display: Display): string[] {
  const columns = [
    ...factColumns(sessions, display),
    { heading: 'NOTE', text: (session: SessionRow) => noteOf(session, display.now), least: 10 },
  ];
  return headedTable(columns, sessions, display);
}

function timesWords(same: readonly Member[] | undefined): string {
  return same ? `Asked ${same.length} times, on ${hostsOf(same).join(', ')}.` : '';
}

/** How to answer a closing question, or each dialog. The session's own line tells what a lone one asks. */
function answerLines(
  session: SessionRow,
  hasSeveral: boolean,
  groups: Map<string, Member[]>,
  display: Display,
): string[] {
  const { colours, width } = display;
  const { dialogs, wait } = session;
  if (wait?.type === 'turn') {
    const id = visible(shortSessionId(session.id));
    return [colours.cyan(session.noReply ? `    needs jump ${id}` : `    needs reply ${id} TEXT`)];
  }
  return dialogs.flatMap((dialog) => [
    ...(hasSeveral ? [truncate(`  ${dialog.type}: ${rowOf(dialog.text)}`, width)] : []),
    ...paragraph(timesWords(groups.get(dialog.group ?? '')), display, 'yellow', '    '),
    ...prose(howToAnswer(dialog), width, '    ').map(dialog.answerable ? colours.cyan : colours.dim),
  ]);
}

/** The lines of each waiting session, with identical dialogs under the first that has one. On a narrow screen, what it asks gets a line of its own. */
export function waitLines(sessions: readonly SessionRow[], display: Display): string[][] {
  const isWide = display.width >= WIDE;
  const [, ...lines] = isWide
    ? sessionTable(sessions, display)
    : headedTable(factColumns(sessions, display), sessions, display);
  const groups = groupsAmong(sessions);
  const isRepeat = ({ id, group = '' }: DialogRow): boolean => (groups.get(group)?.[0]?.dialog.id ?? id) !== id;
  return sessions.map((whole, at) => {
    const session = { ...whole, dialogs: whole.dialogs.filter((dialog) => !isRepeat(dialog)) };
    if (session.dialogs.length === 0 && whole.dialogs.length > 0) return [];
    const note = isWide ? '' : noteOf(whole, display.now);
    const noteLines = note ? [truncate(`  ${note}`, display.width)] : [];
    return [lines[at] as string, ...noteLines, ...answerLines(session, whole.dialogs.length > 1, groups, display)];
  });
}

export function reviewLines(review: Review, display: Display): string[] {
  const { colours, now } = display;
  return sections(
    paragraph(reviewHeading(review, now), display, 'bold'),
    paragraph(leftOutWords(review), display, 'yellow'),
    review.commits.map((commit) => `  ${visible(commit)}`),
    ...review.files.map(({ path, diff }) => [colours.bold(visible(path)), ...paintedDiff(diff, colours)]),
  );
}
