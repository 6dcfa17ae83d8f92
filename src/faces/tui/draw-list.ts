import { stripVTControlCharacters } from 'node:util';
import type { HistoryEntry } from '../../domain/history/entries';
import { itemOf } from '../../domain/inbox/item';
import { countOf, isNarrowed, type Section, subjectsIn } from '../../domain/inbox/sections';
import { needRef } from '../../domain/inbox/subject';
import type { Mark } from '../../domain/sessions/mark';
import { outcomeOf, whenOf } from '../../domain/words/history';
import { MARK_WORDS } from '../../domain/words/sessions';
import type { Display } from '../terminal/layout';
import { paintMark } from '../terminal/session-table';
import { cell, truncate, visible, widthOf } from '../terminal/text';
import { rowText, signOf } from './draw-row';
import { isPlaceholder, panelWith, type Row } from './rows';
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
function summaryOf({ type, subjects }: Section, { colours, now }: Display): string {
  if (type === 'sessions') {
    const marks = new Map<Mark, number>();
    for (const { session, dialog } of subjects)
      if (session && !dialog) marks.set(session.mark, (marks.get(session.mark) ?? 0) + 1);
    // The sign of an idle session is a dot itself, so no dot parts them.
    return [...marks]
      .map(([mark, count]) => paintMark(`${signOf(mark, now)} ${count} ${MARK_WORDS[mark]}`, mark, colours))
      .join('  ');
  }
  const items = subjects.slice(0, 12).flatMap((row) => (isPlaceholder(row) ? [] : itemOf(row, now)));
  const names = items.map(({ title, line }) => visible(type === 'hosts' ? `${title}: ${line.text}` : title));
  return names.join(colours.dim(' · '));
}

function headingOf({ type, name, count, subjects }: Section, { view }: State, { colours }: Display): string {
  const paint = type === 'blind-spots' ? colours.red : type === 'asks' && count > 0 ? colours.yellow : String;
  const found = isNarrowed(view) ? countOf(subjects.filter((row) => !isPlaceholder(row))) : count;
  return `${colours.bold(paint(visible(name)))} ${colours.dim(`(${found < count ? `${found} of ${count}` : count})`)}`;
}

function rowLine(row: Row, state: State, display: Display): string {
  const { colours, width } = display;
  const text = rowText(row, state, display);
  const mark = !row.isGone && state.marked?.some((need) => needRef(need) === row.ref) ? '*' : ' ';
  if (row.ref !== state.selected.ref) return truncate(` ${mark}${text}`, width);
  return colours.inverse(colours.bold(cell(`>${mark}${stripVTControlCharacters(text)}`, width)));
}

/** The selection stays near the top, so that it does not move when the list grows or shrinks beneath it. */
function windowOn(at: number, length: number, room: number, { colours }: Display): { top: number; more: string } {
  const top = Math.max(0, Math.min(length - room, at - Math.min(ROWS_ABOVE, Math.floor(room / 2))));
  const below = length - top - room;
  const hidden = [top > 0 && `↑${top}`, below > 0 && `↓${below}`].filter(Boolean).join(' ');
  return { top, more: hidden && colours.dim(`${hidden} more`) };
}

function panelLines(panel: Section, room: number, state: State, display: Display): string[] {
  const heading = headingOf(panel, state, display);
  const { subjects: rows } = panel;
  if (room === 0) return [titledLine(`${heading}  ${summaryOf(panel, display)}`.trimEnd(), '', display)];
  const at = rows.findIndex(({ ref }) => ref === state.selected.ref);
  const { top, more } = windowOn(at, rows.length, room, display);
  const shown = rows.slice(top, top + room).map((row) => rowLine(row, state, display));
  return [titledLine(heading, more, display), ...shown];
}

/** How many rows each panel shows. The selection and the asks come first, but cannot crowd the rest out of a tall list. */
function shareOut(panels: readonly Section[], focus: Section | undefined, height: number): Map<Section, number> {
  const rooms = new Map(panels.map((panel) => [panel, 0]));
  let left = height - panels.length;
  const grow = (wanted: (panel: Section) => boolean, most: number): void => {
    for (let size = 1; size <= most && left > 0; size++) {
      for (const panel of panels.filter(wanted)) {
        if (left === 0 || rooms.get(panel) !== size - 1 || panel.subjects.length < size) continue;
        rooms.set(panel, size);
        left--;
      }
    }
  };
  const isFocus = (panel: Section): boolean => panel === focus;
  const isFirst = (panel: Section): boolean => isFocus(panel) || panel.type === 'asks';
  grow(isFocus, 3);
  grow(isFirst, height < TALL ? height : 5);
  grow(() => true, Math.max(2, Math.floor(height / 7)));
  grow(isFirst, height);
  grow(() => true, height);
  return rooms;
}

function heightOf(panels: readonly Section[]): number {
  return panels.reduce((sum, { subjects }) => sum + 1 + subjects.length, 0);
}

export function listHeight({ panels }: State): number {
  return heightOf(panels);
}

/** What it takes to show every ask, and the heading of each other panel. */
export function asksHeight({ panels }: State): number {
  return heightOf(panels.filter(({ type }) => type === 'asks')) + panels.filter(({ type }) => type !== 'asks').length;
}

function sharedLines(all: readonly Section[], state: State, display: Display, height: number): string[] {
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
  panels: Section[],
  state: State,
  display: Display,
  room: number,
): { lines: string[]; more: string } {
  const entries = panels.flatMap((panel) => (panel.subjects.length > 0 ? [panel, ...panel.subjects] : []));
  const at = entries.findIndex((entry) => 'ref' in entry && entry.ref === state.selected.ref);
  const { top, more } = windowOn(at, entries.length, room, display);
  const lines = entries
    .slice(top, top + room)
    .map((entry) =>
      'subjects' in entry ? titledLine(headingOf(entry, state, display), '', display) : rowLine(entry, state, display),
    );
  return { lines, more };
}

export function listLines(state: State, display: Display, height: number): string[] {
  const { panels } = state;
  const asks = panels.filter(({ type }) => type === 'asks');
  const others = panels.filter(({ type }) => type !== 'asks');
  const isGrouped = state.view.isGrouped;
  const fits = heightOf(asks) + others.length <= height;
  if (fits || height < 4 || (height >= TALL && !isGrouped)) return sharedLines(panels, state, display, height);
  const oneLine = (folded: Section[], end = ''): string =>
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

function pastText(entry: HistoryEntry, { colours }: Display): string {
  const what = cell(visible(`${entry.status === 'defaulted' ? 'default: ' : ''}${outcomeOf(entry)}`), 20);
  const whose = colours.dim(cell(visible(entry.project ?? entry.host), 10));
  const paint = entry.isNewDefault ? colours.yellow : colours.cyan;
  return `${colours.dim(whenOf(entry).slice(5))} ${whose} ${paint(what)} ${visible(entry.title)}`;
}

/** The heading and `room` rows around the selection, with the ids of the entries among them. */
export function historyList(state: State, display: Display, room: number): { lines: string[]; ids: string[] } {
  const { colours, width } = display;
  const rows: Row[] = subjectsIn(state.panels);
  const at = rows.findIndex(({ ref }) => ref === state.selected.ref);
  const top = Math.max(0, Math.min(rows.length - room, at - Math.floor(room / 2)));
  const shown = rows.slice(top, top + room);
  const lines = shown.map((row) => {
    const text = row.past && !row.isGone ? pastText(row.past, display) : rowText(row, state, display);
    if (row.ref !== state.selected.ref) return truncate(`  ${text}`, width);
    return colours.inverse(cell(`> ${stripVTControlCharacters(text)}`, width));
  });
  const below = rows.length - top - room;
  const more = below > 0 ? colours.dim(`  ↓${below}${state.history?.read?.hasMore ? '+' : ''} more`) : '';
  return {
    lines: [truncate(colours.bold('History') + more, width), ...lines],
    ids: shown.flatMap(({ past, isGone }) => (past && !isGone ? past.id : [])),
  };
}
