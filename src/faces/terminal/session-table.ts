import { whyNoReply } from '../../clients/all';
import type { Mark } from '../../domain/sessions/mark';
import { isHealthInDoubt, type SessionRow, shortSessionId } from '../../domain/sessions/rows';
import { rowOf } from '../../domain/text/visible';
import { howToAnswer } from '../../domain/words/dialogs';
import { ageOf } from '../../domain/words/needs';
import { costWord, explain, MARK_WORDS, percentWord, waitWord } from '../../domain/words/sessions';
import { type Colours, type Display, prose } from './layout';
import { headedTable, type TableColumn, table } from './table';
import { truncate, visible } from './text';

const WIDE = 110;

export const MARK_SIGNS: Record<Mark, string> = {
  'needs-you': '?',
  working: '▸',
  'on-its-work': '⏳',
  parked: '◷',
  done: '✓',
  idle: '·',
  errored: '✗',
  ended: '·',
  stopped: '■',
  unknown: '?',
};

export function paintMark(text: string, mark: Mark, colours: Colours): string {
  const paints: Partial<Record<Mark, Colours['red']>> = {
    'needs-you': colours.yellow,
    working: colours.blue,
    'on-its-work': colours.blue,
    done: colours.green,
    errored: colours.red,
    unknown: colours.magenta,
  };
  return (paints[mark] ?? colours.dim)(text);
}

/** The end of an id is the part that differs: some clients' ids begin with the time. It must not look like a flag. */
function shortIdOf({ id }: SessionRow): string {
  return visible(shortSessionId(id));
}

function noteOf(session: SessionRow): string {
  const { notSorted, foldedInto } = session;
  const tags = [
    isHealthInDoubt(session) && '[health unknown]',
    foldedInto ? `[see need ${foldedInto}]` : notSorted && `[Not sorted: ${notSorted}]`,
  ];
  const hasSeveral = session.wait && session.dialogs.length > 1;
  return visible(
    [...tags, hasSeveral ? `${session.dialogs.length} dialogs are open` : explain(session)].filter(Boolean).join(' '),
  );
}

function usageOf({ contextUsedPercent: used, cost }: SessionRow): string {
  return `${percentWord(used)} / ${costWord(cost)}`;
}

function factColumns(sessions: readonly SessionRow[], { colours, width, now }: Display): TableColumn<SessionRow>[] {
  const hasUsage =
    width >= WIDE && sessions.some(({ contextUsedPercent, cost }) => contextUsedPercent !== null || cost !== null);
  return [
    { heading: 'SESSION', text: shortIdOf, paint: colours.cyan },
    {
      heading: 'STATE',
      text: (session) => `${MARK_SIGNS[session.mark]} ${waitWord(session) ?? MARK_WORDS[session.mark]}`,
      paint: (text, { mark }) => paintMark(text, mark, colours),
    },
    ...(width >= WIDE ? [{ heading: 'AGENT', text: ({ agent }: SessionRow) => visible(agent), most: 10 }] : []),
    { heading: 'FOR', text: ({ since }) => ageOf(since, now), paint: colours.dim, alignRight: true },
    { heading: 'PROJECT', text: ({ project }) => visible(project), most: width >= WIDE ? 20 : 12 },
    {
      heading: 'WHERE',
      text: ({ host, loc }) => visible(loc ? `${host} ${loc}` : host),
      paint: colours.dim,
      most: width >= WIDE ? 24 : 14,
    },
    ...(hasUsage ? [{ heading: 'CONTEXT / COST', text: usageOf, paint: colours.dim }] : []),
  ];
}

/** The heading, then a line for each session. */
export function sessionTable(sessions: readonly SessionRow[], display: Display): string[] {
  const columns = [...factColumns(sessions, display), { heading: 'NOTE', text: noteOf, least: 10 }];
  return headedTable(columns, sessions, display);
}

/** How to answer a closing question, or each dialog. The session's own line tells what a lone one asks. */
function answerLines(session: SessionRow, { colours, width }: Display): string[] {
  const { dialogs, wait } = session;
  if (wait?.type === 'turn') {
    const id = shortIdOf(session);
    return [colours.cyan(whyNoReply(session.agent) ? `    needs jump ${id}` : `    needs reply ${id} TEXT`)];
  }
  return dialogs.flatMap((dialog) => [
    ...(dialogs.length > 1 ? [truncate(`  ${dialog.type}: ${rowOf(dialog.text)}`, width)] : []),
    ...prose(howToAnswer(dialog), width, '    ').map(dialog.answerable ? colours.cyan : colours.dim),
  ]);
}

/** The lines of each waiting session. On a narrow screen, what it asks gets a line of its own. */
export function waitLines(sessions: readonly SessionRow[], display: Display): string[][] {
  const isWide = display.width >= WIDE;
  const [, ...lines] = isWide
    ? sessionTable(sessions, display)
    : table(factColumns(sessions, display), sessions, display.width);
  return sessions.map((session, at) => {
    const note = isWide ? '' : noteOf(session);
    const noteLines = note ? [truncate(`  ${note}`, display.width)] : [];
    return [lines[at] as string, ...noteLines, ...answerLines(session, display)];
  });
}
