import { stripVTControlCharacters } from 'node:util';
import type { Mark } from '../../domain/sessions/mark';
import type { Display } from '../terminal/colours';
import { paintMark } from '../terminal/session-table';
import { cell, truncate, visible, widthOf } from '../terminal/text';
import { MARK_WORDS } from '../words/sessions';
import { hostFacts, rowText, signOf, titleOf } from './draw-row';
import { type Panel, panelWith, type Row } from './rows';
import type { State } from './state';

const ROWS_ABOVE = 4;
/** From this height on, a backlog of asks leaves every other panel its heading and some rows. */
const TALL = 30;

export function titledLine(start: string, end: string, { colours, width }: Display): string {
  const tail = end && widthOf(end) + 16 <= width ? ` ${end}` : '';
  const head = truncate(start, width - widthOf(tail));
  const room = width - widthOf(head) - widthOf(tail);
  return `${head}${room > 0 ? colours.dim(` ${'─'.repeat(room - 1)}`) : ''}${tail}`;
}

/** Shown in a panel's heading when it has no room for rows. */
function summaryOf({ type, rows }: Panel, { statusResult: { status } }: State, display: Display): string {
  const { colours, now } = display;
  const marks = new Map<Mark, number>();
  for (const row of rows)
    if (row.type === 'session') marks.set(row.session.mark, (marks.get(row.session.mark) ?? 0) + 1);
  const nameOf = (row: Row): string =>
    row.type === 'host' && status ? `${titleOf(row)}: ${hostFacts(status, row.host, display)[0]}` : titleOf(row);
  const named = rows.slice(0, 12).filter((row) => row.type !== 'new-line' && row.type !== 'no-asks');
  const parts =
    type === 'sessions'
      ? [...marks].map(([mark, count]) => paintMark(`${signOf(mark, now)} ${count} ${MARK_WORDS[mark]}`, mark, colours))
      : named.map(nameOf);
  // The sign of an idle session is a dot itself.
  return parts.join(type === 'sessions' ? '  ' : colours.dim(' · '));
}

function headingOf(panel: Panel, state: State, { colours }: Display): string {
  const paint =
    panel.type === 'trouble' ? colours.red : panel.type === 'asks' && panel.count > 0 ? colours.yellow : String;
  const found = panel.rows.filter(({ type }) => type !== 'no-asks' && type !== 'new-line' && type !== 'gone').length;
  const isFiltered = state.search !== '' || state.projectView?.type === 'only';
  const count = isFiltered && found < panel.count ? `${found} of ${panel.count}` : panel.count;
  return `${colours.bold(paint(visible(panel.name)))} ${colours.dim(`(${count})`)}`;
}

function rowLine(row: Row, state: State, display: Display): string {
  const { colours, width } = display;
  const whole = rowText(row, state, display);
  const branch = visible((row.type === 'need' ? row.need.branch : 'session' in row && row.session.branch) || '');
  const text = branch && widthOf(`  ${whole}  ${branch}`) <= width ? `${whole}  ${colours.dim(branch)}` : whole;
  const mark = row.type === 'need' && state.marked?.some(({ id }) => id === row.need.id) ? '*' : ' ';
  if (row.id !== state.selected.id) return truncate(` ${mark}${text}`, width);
  return colours.inverse(colours.bold(cell(`>${mark}${stripVTControlCharacters(text)}`, width)));
}

/** The selection stays near the top, so that it does not move when the list grows or shrinks beneath it. */
function windowOn(at: number, length: number, room: number, { colours }: Display): { top: number; more: string } {
  const top = Math.max(0, Math.min(length - room, at - Math.min(ROWS_ABOVE, Math.floor(room / 2))));
  const below = length - top - room;
  const hidden = [top > 0 && `↑${top}`, below > 0 && `↓${below}`].filter(Boolean).join(' ');
  return { top, more: hidden && colours.dim(`${hidden} more`) };
}

function panelLines(panel: Panel, room: number, state: State, display: Display): string[] {
  const heading = headingOf(panel, state, display);
  const { rows } = panel;
  if (room === 0) return [titledLine(`${heading}  ${summaryOf(panel, state, display)}`.trimEnd(), '', display)];
  const at = rows.findIndex(({ id }) => id === state.selected.id);
  const { top, more } = windowOn(at, rows.length, room, display);
  const shown = rows.slice(top, top + room).map((row) => rowLine(row, state, display));
  return [titledLine(heading, more, display), ...shown];
}

/** How many rows each panel shows. The selection and the asks come first, but cannot crowd the rest out of a tall list. */
function shareOut(panels: readonly Panel[], focus: Panel | undefined, height: number): Map<Panel, number> {
  const rooms = new Map(panels.map((panel) => [panel, 0]));
  let left = height - panels.length;
  const grow = (wanted: (panel: Panel) => boolean, most: number): void => {
    for (let size = 1; size <= most && left > 0; size++) {
      for (const panel of panels.filter(wanted)) {
        if (left === 0 || rooms.get(panel) !== size - 1 || panel.rows.length < size) continue;
        rooms.set(panel, size);
        left--;
      }
    }
  };
  const isFocus = (panel: Panel): boolean => panel === focus;
  const isFirst = (panel: Panel): boolean => isFocus(panel) || panel.type === 'asks';
  grow(isFocus, 3);
  grow(isFirst, height < TALL ? height : 5);
  grow(() => true, Math.max(2, Math.floor(height / 7)));
  grow(isFirst, height);
  grow(() => true, height);
  return rooms;
}

function heightOf(panels: readonly Panel[]): number {
  return panels.reduce((sum, { rows }) => sum + 1 + rows.length, 0);
}

export function listHeight({ panels }: State): number {
  return heightOf(panels);
}

/** What it takes to show every ask, and the heading of each other panel. */
export function asksHeight({ panels }: State): number {
  return heightOf(panels.filter(({ type }) => type === 'asks')) + panels.filter(({ type }) => type !== 'asks').length;
}

function sharedLines(all: readonly Panel[], state: State, display: Display, height: number): string[] {
  const focus = panelWith(all, state.selected);
  const panels = height > all.length ? all : all.filter((panel) => panel === focus);
  const rooms = shareOut(panels, focus, height);
  const gap = heightOf(all) + panels.length - 1 <= height ? [''] : [];
  return panels
    .flatMap((panel, at) => [...(at > 0 ? gap : []), ...panelLines(panel, rooms.get(panel) ?? 0, state, display)])
    .slice(0, height);
}

/** The projects scroll as one list, as there may be more of them than lines. */
function projectLines(
  panels: Panel[],
  state: State,
  display: Display,
  room: number,
): { lines: string[]; more: string } {
  const entries = panels.flatMap((panel) => (panel.rows.length > 0 ? [panel, ...panel.rows] : []));
  const at = entries.findIndex(({ id }) => id === state.selected.id);
  const { top, more } = windowOn(at, entries.length, room, display);
  const lines = entries
    .slice(top, top + room)
    .map((entry) =>
      'rows' in entry ? titledLine(headingOf(entry, state, display), '', display) : rowLine(entry, state, display),
    );
  return { lines, more };
}

export function listLines(state: State, display: Display, height: number): string[] {
  const { panels } = state;
  const asks = panels.filter(({ type }) => type === 'asks');
  const others = panels.filter(({ type }) => type !== 'asks');
  const isGrouped = state.projectView?.type === 'grouped';
  const fits = heightOf(asks) + others.length <= height;
  if (fits || height < 4 || (height >= TALL && !isGrouped)) return sharedLines(panels, state, display, height);
  const oneLine = (folded: Panel[], end = ''): string =>
    titledLine(folded.map((panel) => headingOf(panel, state, display)).join(display.colours.dim(' · ')), end, display);
  if (panelWith(others, state.selected)) {
    const below = sharedLines(others, state, display, Math.min(heightOf(others), height - 1));
    const left = height - below.length;
    return [...(left > asks.length ? sharedLines(asks, state, display, left) : [oneLine(asks)]), ...below];
  }
  if (!isGrouped) return [...sharedLines(asks, state, display, height - 1), oneLine(others)];
  const { lines, more } = projectLines(asks, state, display, height - 1);
  return [...lines, oneLine(others, more)];
}
