import type { Display } from '../terminal/colours';
import { prose, sections } from '../terminal/layout';
import { paintedHeadline } from '../terminal/status-lines';
import { truncate, visible, widthOf } from '../terminal/text';
import { type Detail, detailOf } from './draw-detail';
import { footerOf } from './draw-footer';
import { listHeight, listLines, ruled } from './draw-list';
import { titleOf } from './draw-row';
import { helpParts } from './help';
import type { Reach } from './press';
import { atColumn, type Picture } from './screen';
import type { State } from './state';

interface Pane {
  lines: string[];
  reach: Reach;
}

const SIDE_BY_SIDE_FROM = 100;
const LIST_SHARE = 0.44;
const MOST_LIST_WIDTH = 96;
const DIVIDER_WIDTH = 3;
/** The header, and the footer at rest. */
const FRAME_HEIGHT = 3;
/** From this height on, a pane sets its paragraphs apart whatever that pushes out of view. */
const AIRY_FROM = 18;
/** How many lines from a diff's first change on should be in view without scrolling. */
const FIRST_CHANGES = 4;

function filled(lines: string[], height: number): string[] {
  return Array.from({ length: Math.max(0, height) }, (_, row) => lines[row] ?? '');
}

/** Enter sends a note where there is one, and answers a prompt. */
function enterZooms({ selected, cover, notes, question, entry }: State): boolean {
  return selected.type === 'need' && !notes[selected.need.id] && !cover && !question && !entry;
}

function scrolled(title: string, detail: Detail, state: State, look: Display, height: number): Pane {
  const { colours, width } = look;
  const { parts, diff: { lines: diff, lead } = { lines: [], lead: 0 } } = detail;
  const [heading = '', ...restOfTitle] = prose(title, width).map(colours.bold);
  const spaced = [...sections(...parts), ...(diff.length > 0 ? [''] : [])];
  const isAiry =
    spaced.length + diff.length < height || (height >= AIRY_FROM && diff.length > 0 && spaced.length < height * 0.7);
  const text = [...restOfTitle, ...(isAiry ? spaced : parts.flat())];
  const fits = text.length + diff.length < height;
  // One line goes to the heading, and one to saying how much more there is.
  const room = Math.max(1, height - (fits ? 1 : 2));
  // A low pane gives up the context above the first change, rather than the change. The full screen has it all.
  const wanted = text.length + Math.min(diff.length, 1 + lead + FIRST_CHANGES);
  const skipped = !state.cover && height < AIRY_FROM ? Math.max(0, Math.min(lead, wanted - room)) : 0;
  const length = text.length + diff.length - skipped;
  const pinned = diff.length > 0 && text.length <= room / 2 ? text.length : 0;
  const most = Math.max(0, length - room);
  const top = Math.min(state.scroll, most);
  const lineAt = (row: number): string => {
    const at = row < pinned ? row : row + top;
    return truncate(
      (at < text.length ? text[at] : diff[at - text.length + (at > text.length ? skipped : 0)]) ?? '',
      width,
    );
  };
  const more = top < most ? `↓ ${most - top} more: Space` : '';
  const where = [top > 0 && `↑ ${top} above: Backspace`, more, enterZooms(state) && 'zoom: Enter']
    .filter(Boolean)
    .join('   ');
  const lines = [ruled(heading, '', look), ...Array.from({ length: room }, (_, row) => lineAt(row))];
  return {
    lines: filled(fits ? lines : [...lines, colours.cyan(truncate(where, width))], height),
    reach: { page: Math.max(1, room - pinned - 1), most },
  };
}

function detailPane(state: State, look: Display, height: number): Pane {
  return scrolled(titleOf(state.selected), detailOf(state, look), state, look, height);
}

function sideBySide(state: State, look: Display, height: number): Pane {
  const width = Math.min(MOST_LIST_WIDTH, Math.floor(look.width * LIST_SHARE));
  const list = listLines(state, { ...look, width }, height);
  const { lines, reach } = detailPane(state, { ...look, width: look.width - width - DIVIDER_WIDTH }, height);
  const divider = `${atColumn(width)} ${look.colours.dim('│')} `;
  return { lines: lines.map((line, row) => `${list[row] ?? ''}${divider}${line}`), reach };
}

/** The list's height does not depend on the footer's, so that a message moves no row. */
function stacked(state: State, look: Display, height: number, screenHeight: number): Pane {
  const atRest = screenHeight - FRAME_HEIGHT;
  const share = Math.max(Math.floor(atRest * LIST_SHARE), Math.min(state.panels.length + 3, Math.floor(atRest / 2)), 2);
  const list = listLines(state, look, Math.min(share, listHeight(state)));
  const { lines, reach } = detailPane(state, look, height - list.length);
  return { lines: filled([...list, ...lines], height), reach };
}

function header({ statusResult: { status }, search }: State, look: Display): string {
  const { colours, width } = look;
  const answer = status
    ? paintedHeadline(status, look)
    : colours.bold(colours.red('Cannot tell: the store cannot be read.'));
  const filter = search === '' ? '' : colours.cyan(truncate(` /${visible(search)}`, Math.floor(width / 3)));
  return `${truncate(answer, width - widthOf(filter))}${filter}`;
}

function body(state: State, look: Display, height: number, screenHeight: number): Pane {
  if (state.cover === 'help') return scrolled('Keys', { parts: helpParts(look) }, state, look, height);
  if (state.cover === 'detail') return detailPane(state, look, height);
  return look.width >= SIDE_BY_SIDE_FROM ? sideBySide(state, look, height) : stacked(state, look, height, screenHeight);
}

/** The whole screen: exactly `height` lines, none wider than the look's width. */
export function draw(state: State, look: Display, height: number): Picture & { reach: Reach } {
  const footer = footerOf(state, look);
  const { lines, reach } = body(state, look, Math.max(0, height - 1 - footer.lines.length), height);
  return {
    lines: [header(state, look), ...lines, ...footer.lines].slice(-height),
    cursor: footer.column === undefined ? undefined : { row: Math.max(0, height - 2), column: footer.column },
    reach,
  };
}
