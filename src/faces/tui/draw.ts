import { visible } from '../../domain/text/visible';
import { compact } from '../../domain/words/needs';
import { type Display, prose, sections } from '../terminal/layout';
import { paintedHeadline } from '../terminal/status-lines';
import { truncate, widthOf } from '../terminal/text';
import { changesDetail, detailOf, pickerDetail, reviewDetail, shownDetail } from './draw-detail';
import { footerOf, helpParts } from './draw-footer';
import { asksHeight, heightOf, historyList, listLines, titledLine } from './draw-list';
import type { ScrollRange } from './press';
import { atColumn, type Frame } from './screen';
import { clamped, isReadWhole } from './selection';
import { type State, selectedDraft } from './state';

interface Pane {
  lines: string[];
  range: ScrollRange;
}

const SIDE_BY_SIDE_FROM = 100;
const LIST_SHARE = 0.44;
/** The most that a backlog takes of a stacked screen. */
const BACKLOG_SHARE = 0.67;
/** Beside the detail, the list takes this much once the detail has its own least width. */
const WANTED_LIST_WIDTH = 72;
const LEAST_DETAIL_WIDTH = 53;
const MOST_LIST_WIDTH = 96;
const DIVIDER_WIDTH = 3;
/** The header, and the footer with no message. */
const FRAME_HEIGHT = 3;
/** From this height on, a pane puts blank lines between paragraphs even if it must then scroll. */
const SPACED_FROM = 18;
/** How many lines from a diff's first change on should be in view without scrolling. */
const FIRST_CHANGES = 4;

function filled(lines: string[], height: number): string[] {
  return Array.from({ length: Math.max(0, height) }, (_, row) => lines[row] ?? '');
}

/** Enter sends a note where there is one, and answers a prompt. */
function enterZooms(state: State): boolean {
  const { selected, overlay, question, entry, picking } = state;
  const isTaken = selected.need ? selectedDraft(state).note : selected.dialog?.type === 'form';
  return isReadWhole(selected) && !selected.isGone && !isTaken && !overlay && !question && !entry && !picking;
}

function scrolled(state: State, display: Display, height: number, detail = detailOf(state, display)): Pane {
  const { colours, width } = display;
  const { title, parts, diff: { lines: diff, lead } = { lines: [], lead: 0 } } = detail;
  const [heading = '', ...restOfTitle] = prose(title, width).map(colours.bold);
  const spaced = [...sections(...parts), ...(diff.length > 0 ? [''] : [])];
  const isSpaced =
    spaced.length + diff.length < height || (height >= SPACED_FROM && diff.length > 0 && spaced.length < height * 0.7);
  const text = [...restOfTitle, ...(isSpaced ? spaced : parts.flat())];
  const fits = text.length + diff.length < height;
  // One line goes to the heading, and one to saying how much more there is.
  const room = Math.max(1, height - (fits ? 1 : 2));
  // A short pane skips the context above the first change, to keep the change in view.
  const wanted = text.length + Math.min(diff.length, 1 + lead + FIRST_CHANGES);
  const skipped = !state.overlay && height < SPACED_FROM ? clamped(wanted - room, lead) : 0;
  const length = text.length + diff.length - skipped;
  const pinned = diff.length > 0 && text.length <= room / 2 ? text.length : 0;
  const most = Math.max(0, length - room);
  const top = Math.min(state.scroll, most);
  const lineAt = (row: number): string => {
    const at = row < pinned ? row : row + top;
    const line = at < text.length ? text[at] : diff[at - text.length + (at > text.length ? skipped : 0)];
    return truncate(line ?? '', width);
  };
  const more = top < most && `↓ ${most - top} more: Space`;
  const where = compact(top > 0 && `↑ ${top} above: Backspace`, more, enterZooms(state) && 'zoom: Enter').join('   ');
  const lines = [titledLine(heading, '', display), ...Array.from({ length: room }, (_, row) => lineAt(row))];
  const bottom = Math.min(length, top + clamped(height - 1, room));
  // Of an ask, the lines of its diff are counted: the text above them is spaced by the pane's height.
  const inDiff = (at: number): number => (at > text.length + 1 ? at - text.length + skipped : 0);
  const span =
    diff.length > 0
      ? { from: inDiff(top + pinned), to: inDiff(bottom), of: diff.length }
      : { from: top, to: bottom, of: length };
  const page = Math.max(1, room - pinned - 1);
  const shown = { ...span, next: top + page, grants: detail.grants ?? 0 };
  return {
    lines: filled(fits ? lines : [...lines, colours.cyan(truncate(where, width))], height),
    range: { page, most, ...(detail.mustBeSeen && { shown }) },
  };
}

function sideBySide(state: State, display: Display, height: number): Pane {
  const spare = Math.min(WANTED_LIST_WIDTH, display.width - DIVIDER_WIDTH - LEAST_DETAIL_WIDTH);
  const width = Math.min(MOST_LIST_WIDTH, Math.max(spare, Math.floor(display.width * LIST_SHARE)));
  const list = listLines(state, { ...display, width }, height);
  const { lines, range } = scrolled(state, { ...display, width: display.width - width - DIVIDER_WIDTH }, height);
  const divider = `${atColumn(width)} ${display.colours.dim('│')} `;
  return { lines: lines.map((line, row) => `${list[row] ?? ''}${divider}${line}`), range };
}

/**
 * A backlog takes the lines that the selected ask can spare: its options and the start of its diff stay in view.
 * The list's height does not depend on the footer's, so that a message moves no row.
 */
function stacked(state: State, display: Display, height: number, screenHeight: number): Pane {
  const atRest = screenHeight - FRAME_HEIGHT;
  const share = Math.max(Math.floor(atRest * LIST_SHARE), Math.min(state.panels.length + 3, Math.floor(atRest / 2)), 2);
  const detail = detailOf(state, display);
  const words = prose(detail.title, display.width).length + detail.parts.flat().length;
  const spare = atRest - words - Math.min(detail.diff?.lines.length ?? 0, FIRST_CHANGES - 1);
  const backlog = Math.min(asksHeight(state), spare, Math.floor(atRest * BACKLOG_SHARE));
  const list = listLines(state, display, Math.min(Math.max(share, backlog), heightOf(state.panels)));
  const { lines, range } = scrolled(state, display, height - list.length, detail);
  return { lines: filled([...list, ...lines], height), range };
}

function header({ statusResult: { status }, view: { search, project }, isAway }: State, display: Display): string {
  const { colours, width } = display;
  const answer = status
    ? paintedHeadline(status, display)
    : colours.bold(colours.red('Cannot tell: the store cannot be read.'));
  const filter = search === '' ? '' : colours.cyan(truncate(` /${visible(search)}`, Math.floor(width / 3)));
  const only = project ? ` [only ${truncate(visible(project), 20)}: P ends it]` : '';
  const end = `${only && colours.cyan(only)}${isAway ? colours.cyan(' [away: @ ends it]') : ''}${filter}`;
  return `${truncate(answer, width - widthOf(end))}${end}`;
}

function historyPane(state: State, display: Display, height: number, screenHeight: number): Pane {
  const list = historyList(state, display, clamped(Math.floor(screenHeight * LIST_SHARE), height - 1));
  const { lines, range } = scrolled(state, display, height - list.lines.length);
  return { lines: filled([...list.lines, ...lines], height), range: { ...range, pastIds: list.ids } };
}

function body(state: State, display: Display, height: number, screenHeight: number): Pane {
  if (state.overlay === 'help') return scrolled(state, display, height, { title: 'Keys', parts: helpParts(display) });
  if (state.question?.plans) return scrolled(state, display, height, reviewDetail(state.question.plans, display));
  if (state.question?.shows) return scrolled(state, display, height, shownDetail(state.question, display));
  if (state.overlay === 'changes' && state.changes)
    return scrolled(state, display, height, changesDetail(state.changes, display));
  if (state.picking) return scrolled(state, display, height, pickerDetail(state.picking, display));
  if (state.overlay === 'detail') return scrolled(state, display, height);
  if (state.history) return historyPane(state, display, height, screenHeight);
  return display.width >= SIDE_BY_SIDE_FROM
    ? sideBySide(state, display, height)
    : stacked(state, display, height, screenHeight);
}

/** Exactly `height` lines, none wider than the display. */
export function draw(state: State, display: Display, height: number): Frame & { range: ScrollRange } {
  const whole = footerOf(state, display);
  // Stacked panes are short of room, so they take the empty line that is kept for a message.
  const isTight = display.width < SIDE_BY_SIDE_FROM && !state.overlay && whole.lines[0] === '';
  const footer = isTight ? { ...whole, lines: whole.lines.slice(1) } : whole;
  const since = state.since ? [display.colours.cyan(truncate(state.since, display.width))] : [];
  const { lines, range } = body(
    state,
    display,
    Math.max(0, height - 1 - since.length - footer.lines.length),
    height - since.length,
  );
  return {
    lines: [header(state, display), ...since, ...lines, ...footer.lines].slice(-height),
    cursor: footer.column === undefined ? undefined : { row: Math.max(0, height - 2), column: footer.column },
    range,
  };
}
