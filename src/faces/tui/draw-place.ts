import type { Display } from '../terminal/colours';
import { padEnd, truncate, visible, widthOf } from '../terminal/text';
import { type Panel, projectOfRow, type Row, rowsIn } from './rows';

/** Under this width, a column that is the same in every row gives its room to the titles. */
const ROOMY = 58;

interface Widths {
  project: number;
  host: number;
}

function hostOf(row: Row): string | undefined {
  return row.type === 'need' ? row.need.pane.host : 'session' in row ? row.session.host : undefined;
}

function widthOfColumn(cells: (string | undefined)[], most: number, isRoomy: boolean): number {
  const names = [...new Set(cells)].filter((name) => name !== undefined);
  if (!isRoomy && names.length < 2) return 0;
  return names.reduce((widest, name) => Math.max(widest, Math.min(most, widthOf(visible(name)))), 0);
}

let last: { panels: readonly Panel[]; width: number; widths: Widths } | undefined;

/** Cached, as it reads every row, and every row that is drawn asks for it. */
function widthsOf(panels: readonly Panel[], width: number): Widths {
  if (last?.panels === panels && last.width === width) return last.widths;
  const rows = rowsIn(panels);
  const project = widthOfColumn(rows.map(projectOfRow), Math.floor(width / 5), width >= ROOMY);
  const host = widthOfColumn(rows.map(hostOf), Math.floor(width / 8) + 1, width >= ROOMY);
  last = { panels, width, widths: { project, host } };
  return last.widths;
}

/** Names that share a start, as `shop-api` and `shop-web` do, differ at the end. */
function fitted(name: string, width: number): string {
  const text = visible(name);
  if (widthOf(text) <= width) return padEnd(text, width);
  const end = [...text].slice(-Math.floor(width / 3) || text.length).join('');
  return padEnd(truncate(text, width - widthOf(end)) + end, width);
}

/** Whose row it is: its project, then its host. */
export function placeCells(row: Row, panels: readonly Panel[], { colours, width }: Display): string[] {
  const { project, host } = widthsOf(panels, width);
  return [
    ...(project > 0 ? [colours.cyan(fitted(projectOfRow(row) ?? '', project))] : []),
    ...(host > 0 ? [colours.dim(fitted(hostOf(row) ?? '', host))] : []),
  ];
}
