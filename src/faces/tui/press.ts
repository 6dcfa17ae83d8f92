import { replyToMarked } from '../../domain/inbox/actions/steering';
import { WHOLE_INBOX } from '../../domain/inbox/sections';
import { afterKey, ifDeliberate, pressAction, pressOnQuestion, tooQuick, withGuard } from './guard';
import { toggledHistory } from './history';
import { edited, type Key } from './keyboard';
import { addLine, pressInPicker, pressOnRow, STEPS } from './press-row';
import { clamped, inNextPanel, moved, viewed } from './selection';
import { type Editor, editing, hint, type Shown, type State, type Step, say } from './state';

function pressInEntry(state: State, entry: NonNullable<State['entry']>, key: Key): Step {
  const { name } = key;
  const closed = { ...state, entry: undefined };
  const isSearch = entry.type === 'search';
  if (name === 'escape') return isSearch ? viewed(closed, { search: '' }) : closed;
  if (isSearch && ['up', 'down', 'tab'].includes(name)) return closed;
  if (name !== 'enter') {
    const field = edited(entry.field, key);
    const typed = { ...state, entry: { ...entry, field } };
    return isSearch ? viewed(typed, { search: field.before + field.after }) : typed;
  }
  const text = entry.field.before + entry.field.after;
  // A line break in an unbracketed paste must not send half a reply.
  if (entry.type === 'message' && key.inBurst) return tooQuick(state, key);
  if (!entry.submit || (entry.needsText && text.trim() === '')) return closed;
  const step = entry.submit(closed, text);
  // The editor stays open until the write is made, so that a refusal loses no text.
  return step.effect ? { ...step, entry } : step;
}

export interface ScrollRange {
  page: number;
  most: number;
  /** Present for a detail that must be seen whole. */
  shown?: Shown;
  /** The entries of the history that are on the screen. */
  pastIds?: string[];
}

const SEARCH: Editor = { label: 'Search', hints: { Enter: 'keep these rows' }, type: 'search' };
const END = Number.POSITIVE_INFINITY;
/** By how many rows a key moves the selection, or by how many lines it scrolls an overlay. */
const MOVES: Record<string, number> = { ...STEPS, g: -END, home: -END, G: END, end: END };

function linesToScroll(name: string, { page }: ScrollRange, hasOverlay: boolean): number | undefined {
  const half = Math.ceil(page / 2);
  const always = { J: 1, K: -1, ' ': page, pagedown: page, pageup: -page, backspace: -page };
  const control = { 'ctrl-d': half, 'ctrl-u': -half, 'ctrl-f': page, 'ctrl-b': -page };
  const lines: Record<string, number> = { ...always, ...control, ...(hasOverlay && MOVES) };
  return lines[name];
}

/** `P` groups the asks by project, then keeps the selected row's project alone, then shows all again. */
function pressProject(before: State): Step {
  const state = { ...before, overlay: undefined };
  const { isGrouped, project } = state.view;
  if (isGrouped || project)
    return viewed(state, { isGrouped: false, project: (isGrouped && state.selected.project) || '' });
  const said = 'By project. Tab goes to the next; P shows the selected one alone.';
  return say(viewed(state, { isGrouped: true }), 'done', said);
}

function pressOutsidePrompts(state: State, key: Key, range: ScrollRange): Step {
  const { name } = key;
  const { overlay } = state;
  const lines = linesToScroll(name, range, overlay !== undefined);
  if (lines !== undefined) return { ...state, scroll: clamped(Math.min(range.most, state.scroll) + lines, range.most) };
  if (overlay === 'help' || (overlay === 'changes' && name === 'd') || (overlay && (name === 'escape' || name === 'q')))
    return { ...state, overlay: undefined, scroll: 0 };
  // The changes hide the item, which a key would act on.
  if (overlay === 'changes') return hint(state, 'Esc goes back to the session.');
  const hasMarks = Boolean(state.marked?.length);
  if (hasMarks && name === 'R') return ifDeliberate(state, key, { ...state, effect: { type: 'review' } });
  const toMarked =
    state.markedSessions?.length && replyToMarked(state.markedSessions).find(({ keys }) => keys.includes(name));
  if (toMarked) return pressAction(state, toMarked, key);
  const by = MOVES[name];
  if (by) return moved(state, by);
  if (name === 'tab' || name === 'shift-tab') return inNextPanel(state, name === 'tab' ? 1 : -1);
  if (key.inBurst && ['q', 'H', 'P'].includes(name)) return tooQuick(state, key);
  switch (name) {
    case 'paste':
      return hint(state, 'Pasted text does nothing here. Open a note with m, then paste.');
    case 'q':
      return { ...state, isOver: true };
    case '?':
      return { ...state, overlay: 'help', scroll: 0 };
    case '/':
      return editing({ ...state, overlay: undefined }, SEARCH, state.view.search);
    case 'H':
      return toggledHistory(state);
    case 'escape':
      if (state.view.search !== '') return viewed(state, { search: '' });
      if (state.history) return toggledHistory(state);
      if (hasMarks || state.markedSessions?.length)
        return hint({ ...state, marked: undefined, markedSessions: undefined }, 'No row is marked now.');
      return state.view.isGrouped || state.view.project ? viewed(state, WHOLE_INBOX) : state;
    case 'P':
      return pressProject(state);
    case '+':
      return state.history ? state : addLine(state);
    case '@':
      return ifDeliberate(state, key, { ...state, effect: { type: 'away', isAway: !state.isAway } });
    case 'u':
      return ifDeliberate(state, key, { ...state, effect: { type: 'undo' } });
    default:
      return pressOnRow(state, key);
  }
}

function stepOf(state: State, key: Key, range: ScrollRange): Step {
  if (key.name === 'ctrl-c') return { ...state, isOver: true };
  if (state.entry) return pressInEntry(state, state.entry, key);
  // The evidence can be scrolled while a question waits.
  const isScroll = linesToScroll(key.name, range, false) !== undefined;
  if (state.question && !isScroll) return pressOnQuestion(state, state.question, key);
  if (state.picking && !isScroll) return pressInPicker(state, state.picking, key);
  return pressOutsidePrompts(state, key, range);
}

export function press(state: State, key: Key, range: ScrollRange): Step {
  return stepOf(afterKey({ ...state, message: undefined, since: undefined }, key), key, range);
}

/** Acts on the waiting key, now that no repeat has followed it. */
export function release(state: State, range: ScrollRange): Step {
  const { waiting, last } = state.guard;
  if (!waiting) return state;
  return stepOf(withGuard(state, { waiting: undefined, last: { ...last, rhythm: 'single' } }), waiting, range);
}
