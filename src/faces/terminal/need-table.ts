import type { NeedRow } from '../../domain/needs/view';
import { projectOf } from '../../domain/projects';
import { ageOf, paneOf, stateOf } from '../words/needs';
import type { Colours, Display } from './layout';
import { headedTable, type TableColumn } from './table';
import { visible } from './text';

const WIDE = 110;
/** `HHmm-xxxx`: a suffix that is all but always unique. */
const SHORT_ID = -9;

export function paintState(text: string, row: NeedRow, colours: Colours): string {
  if (row.status !== 'open' || row.snoozedUntil || row.awaitsReply) return colours.dim(text);
  if (row.repliedAt) return colours.bold(colours.cyan(text));
  if (row.held) return colours.magenta(text);
  if (row.overdue) return colours.bold(colours.yellow(text));
  return row.level === 'blocking' ? colours.red(text) : colours.yellow(text);
}

export function paintImpact(text: string, row: NeedRow, colours: Colours): string {
  return ({ high: colours.red, medium: colours.yellow, low: colours.dim }[row.impact] ?? colours.red)(text);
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
