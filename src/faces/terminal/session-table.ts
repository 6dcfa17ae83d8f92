import type { Mark } from '../../domain/attention/mark';
import type { SessionRow } from '../../domain/attention/roll-up';
import { explain, lastPartOf, MARK_WORDS, WAIT_WORDS } from '../session-words';
import type { Colours, Look } from './colours';
import { ageOf } from './need-table';
import { type Column, table } from './table';
import { visible } from './text';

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

/** The end of an id is the part that differs: Codex's begin with the time. */
export function shortIdOf({ id }: SessionRow): string {
  return visible(id.length > 12 ? id.slice(-8) : id);
}

export function placeOf({ host, loc, cwd }: SessionRow): string {
  return visible(`${host} ${loc ?? lastPartOf(cwd)}`);
}

export function noteOf(session: SessionRow): string {
  const { health, mark, notSorted } = session;
  const isUnsure = health === 'unknown' && mark !== 'ended' && mark !== 'stopped';
  const tags = [isUnsure && '[health unknown]', notSorted && `[Not sorted: ${notSorted}]`];
  return visible([...tags, explain(session)].filter(Boolean).join(' '));
}

function usageOf({ contextUsedPercent: used, cost }: SessionRow): string {
  return `${used === null ? 'unknown' : `${Math.round(used)}%`} / ${cost === null ? 'unknown' : `$${cost.toFixed(2)}`}`;
}

/** The heading, then a line for each session. */
export function sessionTable(sessions: readonly SessionRow[], { colours, width, now }: Look): string[] {
  const hasUsage =
    width >= WIDE && sessions.some(({ contextUsedPercent, cost }) => contextUsedPercent !== null || cost !== null);
  const columns: Column<SessionRow>[] = [
    { heading: 'SESSION', text: shortIdOf, paint: colours.cyan },
    {
      heading: 'STATE',
      text: ({ mark, wait }) => `${MARK_SIGNS[mark]} ${wait ? WAIT_WORDS[wait.type] : MARK_WORDS[mark]}`,
      paint: (text, { mark }) => paintMark(text, mark, colours),
    },
    ...(width >= WIDE ? [{ heading: 'AGENT', text: ({ agent }: SessionRow) => visible(agent), most: 10 }] : []),
    { heading: 'FOR', text: ({ since }) => ageOf(since, now), paint: colours.dim, alignRight: true },
    { heading: 'WHERE', text: placeOf, paint: colours.dim, most: width >= WIDE ? 24 : 14 },
    ...(hasUsage ? [{ heading: 'CONTEXT / COST', text: usageOf, paint: colours.dim }] : []),
    { heading: '', text: noteOf, least: 10 },
  ];
  const [heading = '', ...lines] = table(columns, sessions, width);
  return [colours.dim(heading), ...lines];
}
