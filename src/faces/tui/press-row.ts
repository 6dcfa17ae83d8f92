import type { Action } from '../../domain/inbox/action';
import { isFillable } from '../../domain/inbox/actions/dialogs';
import type { NeedView } from '../../domain/needs/view';
import { mayReveal } from '../../domain/words/dialogs';
import { pressOnForm } from './form';
import { guarded } from './guard';
import { rowHints } from './hints';
import { fieldOf, type Key } from './keyboard';
import { startPicking } from './pick-hunks';
import { pressAction } from './press-action';
import { NEW_LINE, panelWith } from './rows';
import { movedOn } from './selection';
import { type Effect, hint, type State, type Step, selectedActions, selectedSubject } from './state';

// The keys that depend on the selected row: its actions, and what only a terminal does with it.

/** An option's or an answer's key works in either case. */
function isKeyOf({ keys, role }: Action, { name }: Key): boolean {
  return (
    keys.includes(name) || ((role === 'option' || role === 'answer') && keys[0]?.toLowerCase() === name.toLowerCase())
  );
}

function addLine(state: State): Step {
  return { state: { ...state, entry: { type: 'line-key', board: state.selected.line?.board, field: fieldOf('') } } };
}

/** A mark keeps the ask as it was shown, so that one which changes afterwards is left out. */
function toggleMark(state: State, need: NeedView, key: Key): Step {
  const { marked = [] } = state;
  const others = marked.filter(({ id }) => id !== need.id);
  return guarded(state, key, {
    state: { ...state, marked: others.length < marked.length ? others : [...marked, need] },
  });
}

function pressOwnKey(state: State, key: Key): Step | undefined {
  const { ref, ask, content, session, dialog } = selectedSubject(state);
  const run = (effect: Effect): Step => guarded(state, key, { state, effect });
  const target = ask?.id ?? (session && `${session.host}:${session.id}`);
  switch (key.name) {
    case 'm':
      if (!ask && !content?.answerable) return undefined;
      return { state: { ...state, entry: { type: 'note', ref, field: fieldOf(state.notes[ref] ?? '') } } };
    case 'o':
      return target ? run({ type: 'jump', target }) : undefined;
    case 'O':
      return ask && run({ type: 'open-attachments', need: ask });
    case 'p':
      return ask && startPicking(state, ask, key);
    case 'v':
      if (!content || !mayReveal(content)) return ask && toggleMark(state, ask, key);
      return state.exact ? { state: { ...state, exact: undefined } } : run({ type: 'reveal', dialog: content });
    case 'a':
      return panelWith(state.panels, state.selected)?.type === 'board' ? addLine(state) : undefined;
    case 'enter':
      if (ref === NEW_LINE.ref) return addLine(state);
      if (target && session && !dialog) return run({ type: 'jump', target });
      return { state: { ...state, overlay: state.overlay ? undefined : 'detail' } };
    default:
      return undefined;
  }
}

function whyUnused(state: State): string {
  if (state.loaded?.error) return 'This cannot be read, so nothing was done.';
  const keys = Object.entries(rowHints(state)).map(([key, does]) => `${key} ${does}`);
  return keys.length > 0
    ? `That key does nothing here. Press ${keys.join(', ')}.`
    : 'There is nothing to rule on here. Tab goes to the next panel.';
}

export function pressOnRow(state: State, key: Key): Step {
  if (state.selected.isGone) {
    if (key.name === 'enter') return { state: movedOn(state, key.at) };
    return hint(state, 'Nothing was done: what you were reading is gone. Enter goes to the next.');
  }
  const content = state.loaded?.content;
  const action = selectedActions(state).find((each) => isKeyOf(each, key));
  const step =
    (content && isFillable(content) ? pressOnForm(state, content, key) : undefined) ??
    (action ? pressAction(state, action, key) : pressOwnKey(state, key));
  return step ?? (key.text.trim() ? hint(state, whyUnused(state)) : { state });
}
