import type { Item } from '../../domain/board/line';
import { inOneLine, visible } from '../../domain/text/visible';
import { ageOf } from '../../domain/words/needs';
import type { Display } from './layout';
import { headedTable, type TableColumn } from './table';

/** The heading, then a line for each item. */
export function boardTable(items: readonly (Item & { board?: string })[], { colours, width, now }: Display): string[] {
  if (items.length === 0) return [];
  type Row = (typeof items)[number];
  const where = (shown: boolean, column: TableColumn<Row>): TableColumn<Row>[] => (shown ? [column] : []);
  const columns: TableColumn<Row>[] = [
    ...where(
      items.some(({ board }) => board && board !== 'main'),
      { heading: 'BOARD', text: ({ board }) => visible(board ?? ''), most: 16 },
    ),
    { heading: 'KEY', text: ({ key }) => visible(key), paint: colours.cyan, most: 24 },
    { heading: 'WHOSE', text: ({ whose }) => whose, paint: colours.dim },
    { heading: 'WRITTEN', text: ({ at, by }) => `${ageOf(at, now)} by ${by}`, paint: colours.dim },
    { heading: 'VALUE', text: ({ value }) => inOneLine(value), least: 20 },
    ...where(
      items.some(({ about }) => about),
      { heading: 'ABOUT', text: ({ about }) => visible(about), paint: colours.dim, most: 30, least: 8 },
    ),
  ];
  return headedTable(columns, items, { colours, width });
}
