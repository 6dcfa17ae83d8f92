import { edited, fieldOf, textOf } from './field';
import { answered } from './form';
import { afterKey, ifDeliberate, invitingAnother, tooQuick } from './guard';
import { toggledHistory } from './history';
import type { Key } from './keyboard';
import { pressInPicker } from './pick-hunks';
import { draftOf, withDraft } from './press-dialog';
import { pressProject } from './press-project';
import { pressOnRow } from './press-row';
import type { Shown } from './seen';
import { inNextPanel, moved, searched, withProjectView } from './selection';
import { type Entry, type Guard, hint, type Question, type State, type Step, withNote } from './state';

function pressOnQuestion(state: State, question: Question, key: Key): Step {
  const closed = { ...state, question: undefined };
  if (question.type === 'drop') {
    if (key.name === 'd' && !key.inBurst) return { state: closed, effect: { type: 'drop-line', line: question.line } };
    return hint(closed, 'The line stays.');
  }
  const [effect, press, done] =
    question.type === 'confirm'
      ? [question.ruling, question.ruling.choice?.press, 'ruled']
      : [question.answer, question.press, 'answered'];
  if (key.name !== 'enter' && key.name.toLowerCase() !== press?.toLowerCase())
    return hint(closed, `Nothing was ${done}.`);
  // A key that was on its way before the question was on the screen does not answer it.
  return key.at > question.askedAt ? ifDeliberate(state, key, { state: closed, effect }) : tooQuick(state, key);
}

function entered(state: State, entry: Entry): Step {
  const text = textOf(entry.field);
  const closed = { ...state, entry: undefined };
  switch (entry.type) {
    case 'search':
      return { state: closed };
    case 'note':
      return { state: withNote({ ...closed, guard: invitingAnother(state.guard) }, entry.about, text.trim()) };
    case 'pick': {
      if (text.trim() === '') return { state: closed };
      return { state: withDraft(closed, entry.dialog, answered(draftOf(state, entry.dialog), text.trim())) };
    }
    // The editor stays open until the write is made, so that a refusal loses no text.
    case 'reply':
      return text.trim() === ''
        ? { state: closed }
        : { state, effect: { type: 'reply', session: entry.session, text } };
    case 'snooze':
      return { state, effect: { type: 'snooze', about: entry.about, until: text.trim() || '1h' } };
    case 'comment':
      return text.trim() === '' ? { state: closed } : { state, effect: { type: 'comment', need: entry.need, text } };
    case 'line-key':
      if (text.trim() === '') return { state: closed };
      return { state, effect: { type: 'open-line', line: { board: entry.board, key: text.trim() } } };
    case 'line-value':
      return { state, effect: { type: 'put-line', line: entry.line, value: text, base: entry.base } };
  }
}

function pressInEntry(state: State, entry: Entry, key: Key): Step {
  const isSearch = entry.type === 'search';
  // A line break in an unbracketed paste must not send half a reply.
  if (['reply', 'comment'].includes(entry.type) && key.name === 'enter' && key.inBurst) return tooQuick(state, key);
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
  if (name === 'R' && state.marked?.length) return ifDeliberate(state, key, { state, effect: { type: 'rule-marked' } });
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
    case 'H':
      return key.inBurst ? tooQuick(state, key) : { state: toggledHistory(state) };
    case 'escape':
      if (state.history && state.search === '') return { state: toggledHistory(state) };
      if (state.search === '' && state.marked?.length)
        return hint({ ...state, marked: undefined }, 'No row is marked now.');
      return {
        state:
          state.search !== '' ? searched(state, '') : state.projectView ? withProjectView(state, undefined) : state,
      };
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
