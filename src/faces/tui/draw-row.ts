import { type InboxItem, itemOf, type Line } from '../../domain/inbox/item';
import { type Section, subjectsIn } from '../../domain/inbox/sections';
import type { Mark } from '../../domain/sessions/mark';
import { inOneLine } from '../../domain/text/visible';
import { type Display, painted } from '../terminal/layout';
import { MARK_SIGNS, paintMark } from '../terminal/session-table';
import { cell, padEnd, padStart, truncate, visible, widthOf } from '../terminal/text';
import type { Row } from './rows';
import type { State } from './state';

export const SPIN_MS = 125;
const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
/** From these widths on, a row has room for more than its state and title. */
const WITH_PANE = 58;
const WITH_AGE = 70;
const WITH_KIND = 86;
export function signOf(mark: Mark, now: number): string {
  return mark === 'working' ? SPINNER.charAt(Math.floor(now / SPIN_MS) % SPINNER.length) : MARK_SIGNS[mark];
}

/** Under this width, a column that is the same in every row gives its room to the titles. */
const ROOMY = 58;

interface Widths {
  project: number;
  host: number;
}

function widthOfColumn(cells: (string | undefined)[], most: number, isRoomy: boolean): number {
  const names = [...new Set(cells)].filter((name) => name !== undefined);
  if (!isRoomy && names.length < 2) return 0;
  return names.reduce((widest, name) => Math.max(widest, Math.min(most, widthOf(visible(name)))), 0);
}

let last: { panels: readonly Section[]; width: number; widths: Widths } | undefined;

/** Cached, as it reads every row, and every row that is drawn asks for it. */
function widthsOf(panels: readonly Section[], width: number): Widths {
  if (last?.panels === panels && last.width === width) return last.widths;
  const rows = subjectsIn(panels);
  const project = widthOfColumn(
    rows.map((row) => row.project),
    Math.floor(width / 5),
    width >= ROOMY,
  );
  const host = widthOfColumn(
    rows.map((row) => row.host),
    Math.floor(width / 8) + 1,
    width >= ROOMY,
  );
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
function placeCells(row: Row, panels: readonly Section[], { colours, width }: Display): string[] {
  const { project, host } = widthsOf(panels, width);
  return [
    ...(project > 0 ? [colours.cyan(fitted(row.project ?? '', project))] : []),
    ...(host > 0 ? [colours.dim(fitted(row.host ?? '', host))] : []),
  ];
}

function waitingCells({ state, kind = '', age = '', isHighImpact }: Line, place: string[], display: Display): string {
  const { colours, width } = display;
  const word = cell((state?.text ?? '').replace(/ \d+\w left$/, ' left'), 8);
  const more = [...(width >= WITH_KIND ? [cell(kind, 12)] : []), ...(width >= WITH_AGE ? [padStart(age, 3)] : [])];
  const cells = [painted(word, state?.tone, colours), ...place, ...more.map(colours.dim)];
  return `${cells.join(' ')} ${isHighImpact ? colours.bold(colours.red('!')) : ' '}`;
}

function sessionCells(
  { state, age = '', pane }: Line,
  mark: Mark,
  row: Row,
  place: string[],
  display: Display,
): string {
  const { colours, width, now } = display;
  const sign = paintMark(`${padEnd(signOf(mark, now), 2)} ${cell(state?.text ?? '', 11)}`, mark, colours);
  // The pane tells the sessions of one project apart.
  const own = place.length === 0 || (pane && width >= WITH_PANE) ? [cell(visible(pane ?? row.project ?? ''), 10)] : [];
  return `${sign} ${width >= WITH_AGE ? `${colours.dim(padStart(age, 3))}  ` : ''}${[...place, ...own].join(' ')} `;
}

/** All that stands before a row's text. */
function cellsOf(row: Row, { line, title }: InboxItem, panels: readonly Section[], display: Display): string {
  const { colours, width } = display;
  const { state, kind } = line;
  if (kind !== undefined) return waitingCells(line, placeCells(row, panels, display), display);
  if (state?.mark) return sessionCells(line, state.mark, row, placeCells(row, panels, display), display);
  if (state) return `${painted(cell(state.text, 11), state.tone, colours)} `;
  return line.isNamed ? `${colours.cyan(cell(visible(title), width >= WITH_AGE ? 14 : 9))} ` : '';
}

/** Its branch is added where that fits, beside the two signs that the list puts in front. */
export function rowText(row: Row, state: State, display: Display): string {
  const { colours, width, now } = display;
  const item = itemOf(row, now);
  if (row.isGone) return colours.dim(`${cell('gone', 9)} ${visible(item.title)}`);
  const { tag, text, tone, branch } = item.line;
  const tags = [
    state.notes[row.ref] ? colours.cyan('[note] ') : '',
    tag ? painted(`[${visible(tag.text)}] `, tag.tone, colours) : '',
  ];
  const whole = `${cellsOf(row, item, state.panels, display)}${tags.join('')}${painted(inOneLine(text), tone, colours)}`;
  const end = visible(branch ?? '');
  return end && widthOf(`  ${whole}  ${end}`) <= width ? `${whole}  ${colours.dim(end)}` : whole;
}
