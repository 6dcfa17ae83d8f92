import { stripVTControlCharacters } from 'node:util';
import type { HistoryEntry } from '../../domain/history/entries';
import { type InboxItem, itemOf, type Line } from '../../domain/inbox/item';
import { asksIn, countOf, isNarrowed, type Section, subjectsIn } from '../../domain/inbox/sections';
import { needRef, sessionRef } from '../../domain/inbox/subject';
import type { Mark } from '../../domain/sessions/mark';
import { inOneLine, rowOf, visible } from '../../domain/text/visible';
import { outcomeOf, whenOf } from '../../domain/words/history';
import { compact } from '../../domain/words/needs';
import { markWords } from '../../domain/words/sessions';
import { type Display, painted } from '../terminal/layout';
import { MARKS } from '../terminal/session-table';
import { cell, padEnd, truncate, widthOf } from '../terminal/text';
import { frameCache } from './screen';
import { clamped, isPlaceholder, panelWith, placeOf } from './selection';
import type { Row, State } from './state';

export const SPIN_MS = 125;
const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
/** From these widths on, a row has room for more than its state and title. */
const WITH_PANE = 58;
const WITH_AGE = 70;
const WITH_KIND = 86;
/** Under this width, a column that is the same in every row gives its room to the titles. */
const ROOMY = 58;

/** The sign of a mark, in its colour. A working session's sign turns. */
export function withSign(mark: Mark, text: string, { colours, now }: Display, signWidth = 0): string {
  const { sign, colour } = MARKS[mark];
  const shown = mark === 'working' ? SPINNER.charAt(Math.floor(now / SPIN_MS) % SPINNER.length) : sign;
  return colours[colour](`${padEnd(shown, signWidth)} ${text}`);
}

function columnWidth(panels: readonly Section[], field: 'project' | 'host', most: number, width: number): number {
  const names = [...new Set(subjectsIn(panels).flatMap((row) => row[field] ?? []))];
  if (width < ROOMY && names.length < 2) return 0;
  return names.reduce((widest, name) => Math.max(widest, Math.min(most, widthOf(visible(name)))), 0);
}

/** The widths depend on every row, and every row that is drawn asks for them. */
const cachedWidths = frameCache<{ project: number; host: number }>();

/** Names that share a start, as `shop-api` and `shop-web` do, differ at the end. */
function fitted(name: string, width: number): string {
  const text = visible(name);
  if (widthOf(text) <= width) return padEnd(text, width);
  const end = [...text].slice(-Math.floor(width / 3) || text.length).join('');
  return padEnd(truncate(text, width - widthOf(end)) + end, width);
}

/** Whose row it is: its project, then its host. */
function placeCells(row: Row, panels: readonly Section[], { colours, width }: Display): string[] {
  const { project, host } = cachedWidths([panels, width], () => ({
    project: columnWidth(panels, 'project', Math.floor(width / 5), width),
    host: columnWidth(panels, 'host', Math.floor(width / 8) + 1, width),
  }));
  return compact(
    project > 0 && colours.cyan(fitted(row.project ?? '', project)),
    host > 0 && colours.dim(fitted(row.host ?? '', host)),
  );
}

function waitingCells({ state, kind = '', age = '', isHighImpact }: Line, place: string[], display: Display): string {
  const { colours, width } = display;
  const word = cell((state?.text ?? '').replace(/ \d+\w left$/, ' left'), 8);
  const more = compact(width >= WITH_KIND && cell(kind, 12), width >= WITH_AGE && age.padStart(3));
  const cells = [painted(word, state?.tone, colours), ...place, ...more.map(colours.dim)];
  return `${cells.join(' ')} ${isHighImpact ? colours.bold(colours.red('!')) : ' '}`;
}

function sessionCells(line: Line, mark: Mark, row: Row, place: string[], display: Display): string {
  const { state, age = '', pane } = line;
  const { colours, width } = display;
  const sign = withSign(mark, cell(state?.text ?? '', 11), display, 2);
  // The pane tells the sessions of one project apart.
  const own = place.length === 0 || (pane && width >= WITH_PANE) ? [cell(visible(pane ?? row.project ?? ''), 10)] : [];
  return `${sign} ${width >= WITH_AGE ? `${colours.dim(age.padStart(3))}  ` : ''}${[...place, ...own].join(' ')} `;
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

/** Where the two do not fit, a session's task gets this much of the room. */
const TASK_SHARE = 0.5;
/** In less room than this, neither half could be read. A wait then keeps what it asks, and another session its task. */
const LEAST_TO_SHARE = 32;

function withTask(text: string, { task, kind }: Line, room: number, { colours }: Display): string {
  if (!task) return text;
  const aside = `${widthOf(text) > 0 ? ' · ' : ''}${rowOf(task)}`;
  if (room < LEAST_TO_SHARE && widthOf(text + aside) > room)
    return kind === undefined ? colours.cyan(rowOf(task)) : text + colours.cyan(aside);
  const shown = truncate(aside, Math.max(0, room - widthOf(text), Math.floor(room * TASK_SHARE)));
  return truncate(text, Math.max(0, room - widthOf(shown))) + colours.cyan(shown);
}

/** Its branch is added where that fits, beside the two signs that the list puts in front. */
function rowText(row: Row, state: State, display: Display): string {
  const { colours, width, now } = display;
  const item = itemOf(row, now);
  if (row.isGone) return colours.dim(`${cell('gone', 9)} ${visible(item.title)}`);
  const { tag, text, tone, branch } = item.line;
  const { note: typed, part } = state.drafts[row.ref] ?? {};
  const note = compact(typed && '[note] ', part && '[part] ')
    .map(colours.cyan)
    .join('');
  const tagged = tag ? painted(`[${visible(tag.text)}] `, tag.tone, colours) : '';
  const start = cellsOf(row, item, state.panels, display) + note + tagged;
  const whole =
    start + withTask(painted(inOneLine(text), tone, colours), item.line, width - 2 - widthOf(start), display);
  const end = visible(branch ?? '');
  return end && widthOf(`  ${whole}  ${end}`) <= width ? `${whole}  ${colours.dim(end)}` : whole;
}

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
function summaryOf({ type, subjects }: Section, display: Display): string {
  if (type === 'sessions') {
    const marks = subjects.flatMap(({ session, dialog }) => (session && !dialog ? session.mark : []));
    const counted = (mark: Mark): string => `${marks.filter((each) => each === mark).length} ${markWords(mark)}`;
    // The sign of an idle session is a dot itself, so no dot parts them.
    return [...new Set(marks)].map((mark) => withSign(mark, counted(mark), display)).join('  ');
  }
  const items = subjects
    .slice(0, 12)
    .flatMap((row) => (isPlaceholder(row) || row.entry ? [] : itemOf(row, display.now)));
  const names = items.map(({ title, line }) => visible(type === 'hosts' ? `${title}: ${line.text}` : title));
  return names.join(display.colours.dim(' · '));
}

function headingOf({ type, name, count, subjects }: Section, { view }: State, { colours }: Display): string {
  const paint =
    type === 'blind-spots' || type === 'stuck' ? colours.red : type === 'asks' && count > 0 ? colours.yellow : String;
  const found = isNarrowed(view) ? countOf(subjects.filter((row) => !isPlaceholder(row))) : count;
  return `${colours.bold(paint(visible(name)))} ${colours.dim(`(${found < count ? `${found} of ${count}` : count})`)}`;
}

function rowLine(row: Row, state: State, display: Display): string {
  const { colours, width } = display;
  const text = row.past && !row.isGone ? pastText(row.past, display) : rowText(row, state, display);
  const refs = [...(state.marked ?? []).map(needRef), ...(state.markedSessions ?? []).map(sessionRef)];
  const mark = !row.isGone && refs.includes(row.session ? sessionRef(row.session) : row.ref) ? '*' : ' ';
  if (row.ref !== state.selected.ref) return truncate(` ${mark}${text}`, width);
  return colours.inverse(colours.bold(cell(`>${mark}${stripVTControlCharacters(text)}`, width)));
}

/**
 * As many rows and headings as there is room for, and how many are hidden. The selection stays near the top, so that
 * it does not move when the list grows or shrinks beneath it.
 */
function windowOn(entries: (Row | Section)[], room: number, state: State, display: Display): [string[], string] {
  const at = entries.findIndex((entry) => 'ref' in entry && entry.ref === state.selected.ref);
  const top = clamped(at - Math.min(ROWS_ABOVE, Math.floor(room / 2)), entries.length - room);
  const below = entries.length - top - room;
  const hidden = compact(top > 0 && `↑${top}`, below > 0 && `↓${below}`).join(' ');
  const lineOf = (entry: Row | Section): string =>
    'ref' in entry ? rowLine(entry, state, display) : titledLine(headingOf(entry, state, display), '', display);
  return [entries.slice(top, top + room).map(lineOf), hidden && display.colours.dim(`${hidden} more`)];
}

function panelLines(panel: Section, room: number, state: State, display: Display): string[] {
  const heading = headingOf(panel, state, display);
  if (room === 0) return [titledLine(`${heading}  ${summaryOf(panel, display)}`.trimEnd(), '', display)];
  const [lines, more] = windowOn(panel.subjects, room, state, display);
  return [titledLine(heading, more, display), ...lines];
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

export function heightOf(panels: readonly Section[]): number {
  return panels.reduce((sum, { subjects }) => sum + 1 + subjects.length, 0);
}

/** What it takes to show every ask, and the heading of each other panel. */
export function asksHeight({ panels }: State): number {
  return panels.length + asksIn(panels).length;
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

export function listLines(state: State, display: Display, height: number): string[] {
  const { panels } = state;
  const asks = panels.filter(({ type }) => type === 'asks');
  const others = panels.filter(({ type }) => type !== 'asks');
  const { isGrouped } = state.view;
  const fits = asksHeight(state) <= height;
  if (fits || height < 4 || (height >= TALL && !isGrouped)) return sharedLines(panels, state, display, height);
  const oneLine = (folded: Section[], end = ''): string =>
    titledLine(folded.map((panel) => headingOf(panel, state, display)).join(display.colours.dim(' · ')), end, display);
  if (panelWith(others, state.selected)) {
    const below = sharedLines(others, state, display, Math.min(heightOf(others), height - 1));
    const left = height - below.length;
    return [...(left > asks.length ? sharedLines(asks, state, display, left) : [oneLine(asks)]), ...below];
  }
  if (!isGrouped && others.length === 0) return sharedLines(asks, state, display, height);
  if (!isGrouped) return [...sharedLines(asks, state, display, height - 1), oneLine(others)];
  // The projects scroll as one list, as there may be more of them than lines.
  const entries = asks.flatMap((panel) => (panel.subjects.length > 0 ? [panel, ...panel.subjects] : []));
  const [lines, more] = windowOn(entries, height - 1, state, display);
  return [...lines, oneLine(others, more)];
}

function pastText(entry: HistoryEntry, { colours }: Display): string {
  const what = cell(
    visible(`${entry.by === 'default' || entry.by === 'rule' ? `${entry.by}: ` : ''}${outcomeOf(entry)}`),
    20,
  );
  const whose = colours.dim(cell(visible(entry.project ?? entry.host), 10));
  const paint = entry.isNewDefault ? colours.yellow : colours.cyan;
  const left = entry.leftInFiles ? colours.red('[still in the files] ') : '';
  return `${colours.dim(whenOf(entry).slice(5))} ${whose} ${paint(what)} ${left}${visible(entry.title)}`;
}

/** The heading and `room` rows around the selection, with the ids of the entries among them. */
export function historyList(state: State, display: Display, room: number): { lines: string[]; ids: string[] } {
  const { colours, width } = display;
  const rows: Row[] = subjectsIn(state.panels);
  const top = clamped(placeOf(rows, state.selected) - Math.floor(room / 2), rows.length - room);
  const shown = rows.slice(top, top + room);
  const below = rows.length - top - room;
  const more = below > 0 ? colours.dim(`  ↓${below}${state.history?.read?.hasMore ? '+' : ''} more`) : '';
  return {
    lines: [truncate(colours.bold('History') + more, width), ...shown.map((row) => rowLine(row, state, display))],
    ids: shown.flatMap(({ past, isGone }) => (past && !isGone ? past.id : [])),
  };
}
