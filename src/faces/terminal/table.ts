import type { Display } from './layout';
import { truncate, widthOf, widthsOf } from './text';

export interface TableColumn<Row> {
  heading: string;
  /** Text that is safe for a terminal, without colour. */
  text(row: Row): string;
  paint?(text: string, row: Row): string;
  alignRight?: boolean;
  /** The most cells that it may take. */
  most?: number;
  /** It gives up cells, down to this many, where the table is too wide. */
  least?: number;
}

const GAP = 2;

function fitted<Row>(columns: readonly TableColumn<Row>[], wanted: number[], width: number): number[] {
  let excess = wanted.reduce((sum, cells) => sum + cells + GAP, -GAP) - width;
  return wanted.map((cells, index) => {
    const given = Math.max(0, Math.min(excess, cells - (columns[index]?.least ?? cells)));
    excess -= given;
    return cells - given;
  });
}

/** The line of headings, then a line for each row. Wide characters count as two cells. */
export function table<Row>(columns: readonly TableColumn<Row>[], rows: readonly Row[], width: number): string[] {
  const texts = columns.map((column) => [column.heading, ...rows.map(column.text)]);
  const sizes = texts.map(widthsOf);
  const most = (index: number): number => (Number.isFinite(width) ? (columns[index]?.most ?? width) : width);
  const wanted = sizes.map((column, index) =>
    Math.min(
      most(index),
      column.reduce((a, b) => Math.max(a, b)),
    ),
  );
  const widths = fitted(columns, wanted, width);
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
  return lines.map((line) => line.trimEnd());
}

/** As `table`, with the line of headings dimmed. */
export function headedTable<Row>(
  columns: readonly TableColumn<Row>[],
  rows: readonly Row[],
  { colours, width }: Pick<Display, 'colours' | 'width'>,
): string[] {
  const [heading = '', ...lines] = table(columns, rows, width);
  return [colours.dim(heading), ...lines];
}
