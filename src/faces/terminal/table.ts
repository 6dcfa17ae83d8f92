import type { Item } from '../../domain/board/line';
import { inOneLine, visible } from '../../domain/text/visible';
import { ageOf } from '../../domain/words/needs';
import type { Display } from './layout';
import { truncate, widthOf, widthsOf } from './text';

export interface TableColumn<Row> {
  heading: string;
  isHidden?: boolean;
  /** Text that is safe for a terminal, without colour. */
  text(row: Row): string;
  paint?(text: string, row: Row): string;
  alignRight?: boolean;
  /** The most cells that it may take. */
  most?: number;
  /** It gives up cells, down to this many, where the table is too wide. */
  least?: number;
}

type Room = Pick<Display, 'colours' | 'width'>;

/** From this width on, a table has all its columns. */
export const WIDE = 110;
const GAP = 2;

function fitted<Row>(columns: readonly TableColumn<Row>[], widest: number[], width: number): number[] {
  const wanted = widest.map((cells, index) => Math.min(cells, columns[index]?.most ?? width));
  let excess = wanted.reduce((sum, cells) => sum + cells + GAP, -GAP) - width;
  return wanted.map((cells, index) => {
    const given = Math.max(0, Math.min(excess, cells - (columns[index]?.least ?? cells)));
    excess -= given;
    return cells - given;
  });
}

/** The line of headings, then a line for each row. Wide characters count as two cells. */
export function headedTable<Row>(all: TableColumn<Row>[], rows: readonly Row[], { colours, width }: Room): string[] {
  const columns = all.filter(({ isHidden }) => !isHidden);
  const texts = columns.map((column) => [column.heading, ...rows.map(column.text)]);
  const sizes = texts.map(widthsOf);
  const widest = sizes.map((column) => column.reduce((a, b) => Math.max(a, b)));
  const widths = Number.isFinite(width) ? fitted(columns, widest, width) : widest;
  const lines: string[] = Array(rows.length + 1).fill('');
  // Plain loops, as `list` and `status` draw thousands of cells before V8 has compiled anything.
  for (const [index, { paint, alignRight }] of columns.entries()) {
    const [room = 0, wholes = [], sized = []] = [widths[index], texts[index], sizes[index]];
    const gap = index > 0 ? ' '.repeat(GAP) : '';
    for (let line = 0; line < lines.length; line++) {
      const size = sized[line] as number;
      const text = size > room ? truncate(wholes[line] as string, room) : (wholes[line] as string);
      const padding = ' '.repeat(size > room ? Math.max(0, room - widthOf(text)) : room - size);
      const painted = line > 0 && paint ? paint(text, rows[line - 1] as Row) : text;
      lines[line] += alignRight ? gap + padding + painted : gap + painted + padding;
    }
  }
  return lines.map((line, at) => (at > 0 ? line.trimEnd() : colours.dim(line.trimEnd())));
}

/** The heading, then a line for each item. */
export function boardTable(items: readonly (Item & { board?: string })[], { colours, width, now }: Display): string[] {
  if (items.length === 0) return [];
  const isOneBoard = items.every(({ board }) => !board || board === 'main');
  const isBare = items.every(({ about }) => !about);
  const columns: TableColumn<(typeof items)[number]>[] = [
    { heading: 'BOARD', text: ({ board }) => visible(board ?? ''), most: 16, isHidden: isOneBoard },
    { heading: 'KEY', text: ({ key }) => visible(key), paint: colours.cyan, most: 24 },
    { heading: 'WHOSE', text: ({ whose }) => whose, paint: colours.dim },
    { heading: 'WRITTEN', text: ({ at, by }) => `${ageOf(at, now)} by ${by}`, paint: colours.dim },
    { heading: 'VALUE', text: ({ value }) => inOneLine(value), least: 20 },
    { heading: 'ABOUT', text: ({ about }) => visible(about), paint: colours.dim, most: 30, least: 8, isHidden: isBare },
  ];
  return headedTable(columns, items, { colours, width });
}
