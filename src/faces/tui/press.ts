import { WHOLE_INBOX } from '../../domain/inbox/sections';
import { answered, formOf, withForm } from './form';
import { afterKey, ifDeliberate, invitingAnother, tooQuick } from './guard';
import { toggledHistory } from './history';
import { edited, fieldOf, type Key, textOf } from './keyboard';
import { pressInPicker } from './pick-hunks';
import { pressOnQuestion } from './press-action';
import { pressOnRow } from './press-row';
import { byProjects, inNextPanel, moved, searched } from './selection';
import { type Entry, type Guard, hint, markedAction, type Shown, type State, type Step, say, withNotes } from './state';

function entered(state: State, entry: Entry): Step {
  const text = textOf(entry.field);
  const closed = { ...state, entry: undefined };
  switch (entry.type) {
    case 'search':
      return { state: closed };
    case 'note':
      return { state: withNotes({ ...closed, guard: invitingAnother(state.guard) }, { [entry.ref]: text.trim() }) };
    case 'pick':
      if (text.trim() === '') return { state: closed };
      return { state: withForm(closed, entry.dialog, answered(formOf(state, entry.dialog), text.trim())) };
    // The editor stays open until the write is made, so that a refusal loses no text.
    case 'prompt':
      if (entry.prompt.isMessage && text.trim() === '') return { state: closed };
      return { state, effect: { type: 'act', action: entry.action, text } };
    case 'line-key':
      if (text.trim() === '') return { state: closed };
      return { state, effect: { type: 'add-line', board: entry.board, key: text.trim() } };
  }
}

function pressInEntry(state: State, entry: Entry, key: Key): Step {
  const isSearch = entry.type === 'search';
  // A line break in an unbracketed paste must not send half a reply.
  const isMessage = entry.type === 'prompt' && entry.prompt.isMessage;
  if (isMessage && key.name === 'enter' && key.inBurst) return tooQuick(state, key);
  if (key.name === 'enter' || (isSearch && ['up', 'down', 'tab'].includes(key.name))) return entered(state, entry);
  if (key.name === 'escape') return { state: { ...(isSearch ? searched(state, '') : state), entry: undefined } };
  const field = edited(entry.field, key);
  const next = { ...state, entry: { ...entry, field } };
  return { state: isSearch ? searched(next, textOf(field)) : next };
}

export interface ScrollRange {
  page: number;
  most: number;
  /** Present for a detail that must be seen whole. */
  shown?: Shown;
  /** The entries of the history that are on the screen. */
  pastIds?: string[];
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

/** `P` groups the asks by project, then keeps the selected row's project alone, then shows all again. */
function pressProject(before: State): Step {
  const state = { ...before, overlay: undefined };
  const { isGrouped, project } = state.view;
  if (isGrouped || project)
    return { state: byProjects(state, { isGrouped: false, project: (isGrouped && state.selected.project) || '' }) };
  const grouped = byProjects(state, { isGrouped: true, project: '' });
  return { state: say(grouped, 'done', 'By project. Tab goes to the next; P shows the selected one alone.') };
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
  const onMarked = markedAction(state);
  if (onMarked?.keys.includes(name))
    return ifDeliberate(state, key, { state, effect: { type: 'act', action: onMarked } });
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
      return { state: { ...state, overlay: undefined, entry: { type: 'search', field: fieldOf(state.view.search) } } };
    case 'H':
      return key.inBurst ? tooQuick(state, key) : { state: toggledHistory(state) };
    case 'escape':
      if (state.view.search !== '') return { state: searched(state, '') };
      if (state.history) return { state: toggledHistory(state) };
      if (onMarked) return hint({ ...state, marked: undefined }, 'No row is marked now.');
      return { state: state.view.isGrouped || state.view.project ? byProjects(state, WHOLE_INBOX) : state };
    case 'P':
      return key.inBurst ? tooQuick(state, key) : pressProject(state);
    case '@':
      return ifDeliberate(state, key, { state, effect: { type: 'away', isAway: !state.isAway } });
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
  if (state.picking && linesToScroll(key.name, range, false) === undefined)
    return pressInPicker(state, state.picking, key);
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
