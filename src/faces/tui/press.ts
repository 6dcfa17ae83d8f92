import { fieldOf } from './field';
import { afterKey, ifDeliberate, tooQuick } from './guard';
import type { Key } from './keyboard';
import { pressInEntry, pressOnQuestion } from './press-prompt';
import { pressOnRow } from './press-row';
import { inNextPanel, moved, searched } from './selection';
import { type Guard, hint, type State, type Step } from './state';

export interface ScrollRange {
  page: number;
  most: number;
}

const END = Number.POSITIVE_INFINITY;
/** By how many rows a key moves the selection, or by how many lines it scrolls an overlay. */
const MOVES: Record<string, number> = { j: 1, down: 1, k: -1, up: -1, g: -END, home: -END, G: END, end: END };

function linesToScroll(name: string, { page }: ScrollRange, hasOverlay: boolean): number | undefined {
  const half = Math.ceil(page / 2);
  const always = { J: 1, K: -1, ' ': page, pagedown: page, pageup: -page, backspace: -page };
  const control = { 'ctrl-d': half, 'ctrl-u': -half, 'ctrl-f': page, 'ctrl-b': -page };
  const lines: Record<string, number> = { ...always, ...control, ...(hasOverlay && MOVES) };
  return lines[name];
}

function pressOutsidePrompts(state: State, key: Key, range: ScrollRange): Step {
  const { name } = key;
  const { overlay } = state;
  const lines = linesToScroll(name, range, overlay !== undefined);
  if (lines !== undefined) {
    const scroll = Math.max(0, Math.min(range.most, Math.min(range.most, state.scroll) + lines));
    return { state: { ...state, scroll } };
  }
  if (overlay === 'help' || (overlay && (name === 'escape' || name === 'q')))
    return { state: { ...state, overlay: undefined, scroll: 0 } };
  const by = MOVES[name];
  if (by) return { state: moved(state, by) };
  if (name === 'tab' || name === 'shift-tab') return { state: inNextPanel(state, name === 'tab' ? 1 : -1) };
  switch (name) {
    case 'paste':
      return hint(state, 'Pasted text does nothing here. Open a note with m, then paste.');
    case 'q':
      return key.inBurst ? tooQuick(state, key) : { state: { ...state, isOver: true } };
    case '?':
      return { state: { ...state, overlay: 'help', scroll: 0 } };
    case '/':
      return { state: { ...state, overlay: undefined, entry: { type: 'search', field: fieldOf(state.search) } } };
    case 'escape':
      return { state: state.search === '' ? state : searched(state, '') };
    case 'u':
      return ifDeliberate(state, key, { state, effect: { type: 'undo' } });
    default:
      return pressOnRow(state, key);
  }
}

function stepOf(state: State, key: Key, range: ScrollRange): Step {
  if (key.name === 'ctrl-c') return { state: { ...state, isOver: true } };
  if (state.entry) return pressInEntry(state, state.entry, key);
  // The evidence can be scrolled while a question waits.
  if (state.question && linesToScroll(key.name, range, false) === undefined)
    return pressOnQuestion(state, state.question, key);
  return pressOutsidePrompts(state, key, range);
}

export function press(state: State, key: Key, range: ScrollRange): Step {
  return stepOf({ ...state, message: undefined, guard: afterKey(state.guard, key) }, key, range);
}

/** Acts on the waiting key, now that no repeat has followed it. */
export function release(state: State, range: ScrollRange): Step {
  const { waiting, last } = state.guard;
  if (!waiting) return { state };
  const guard: Guard = { ...state.guard, waiting: undefined, last: { ...last, rhythm: 'single' } };
  return stepOf({ ...state, guard }, waiting, range);
}
