import type { SessionRow } from '../../domain/attention/roll-up';
import type { NeedView } from '../../domain/needs/view';
import { asksOnceMore, choiceFor, choicesOf } from './choices';
import { fieldOf } from './field';
import { GLANCE_MS, mayAct, notBefore } from './guard';
import type { Key } from './keyboard';
import { panelWith } from './rows';
import { movedOn } from './selection';
import { type Effect, type Ruling, type State, type Step, say } from './state';

function hint(state: State, text: string): Step {
  return { state: say(state, 'note', text) };
}

/** Takes the step only where the key can have been meant for the selected row as it now is. */
function guarded(state: State, key: Key, step: Step): Step {
  if (mayAct(state.guard, key)) return step;
  const again = `press ${key.name === 'enter' ? 'Enter' : key.name} again`;
  if (!state.guard.isChanged) return hint(state, `Too quick, so nothing was done. Read this one, then ${again}.`);
  const guard = { ...notBefore(state.guard, key.at + GLANCE_MS), isChanged: false };
  return hint({ ...state, guard }, `Nothing was done: this ask changed after it was shown. Read it, then ${again}.`);
}

function zoomed(state: State): Step {
  return { state: { ...state, cover: state.cover ? undefined : 'detail' } };
}

function onNeed(state: State, need: NeedView, key: Key): Step {
  const note = state.notes[need.id] ?? '';
  const choice = choiceFor(need, key.name);
  if (choice || (key.name === 'enter' && note !== '')) {
    const ruling: Ruling = { type: 'rule', need, choice, note };
    const asked: State = { ...state, question: { type: 'confirm', ruling, askedAt: key.at } };
    return guarded(state, key, asksOnceMore(need) ? { state: asked } : { state, effect: ruling });
  }
  switch (key.name) {
    case 'enter':
      return zoomed(state);
    case 'm':
      return { state: { ...state, entry: { type: 'note', need, field: fieldOf(note) } } };
    case 'h':
      return guarded(state, key, { state, effect: { type: 'hold', need, note } });
    case 'o':
      return guarded(state, key, { state, effect: { type: 'jump', target: need.id } });
    default: {
      const keys = choicesOf(need).map(({ press }) => press);
      return key.text.trim() ? hint(state, `This ask takes ${keys.join(', ')}, or m to answer in words.`) : { state };
    }
  }
}

function onSession(state: State, session: SessionRow, key: Key): Step {
  const jump: Effect = { type: 'jump', target: `${session.host}:${session.id}` };
  if (key.name === 'o' || key.name === 'enter') return guarded(state, key, { state, effect: jump });
  if (key.name === 'x') return guarded(state, key, { state, effect: { type: 'dismiss', session } });
  return key.text.trim() ? hint(state, 'A session is answered in its own pane. Enter takes you there.') : { state };
}

/** The keys whose meaning depends on what is selected. */
export function pressOnRow(state: State, key: Key): Step {
  const { selected: row, reading } = state;
  if (key.name === 'a' && panelWith(state.panels, row)?.type === 'board') return addLine(state);
  switch (row.type) {
    case 'need':
      return reading?.view ? onNeed(state, reading.view, key) : { state };
    case 'session':
      return onSession(state, row.session, key);
    case 'line':
      if (key.name === 'd') return guarded(state, key, { state, effect: { type: 'ask-to-drop', line: row.line } });
      return key.name === 'enter' && !key.inBurst
        ? { state, effect: { type: 'open-line', line: row.line } }
        : { state };
    case 'new-line':
      return key.name === 'enter' ? addLine(state) : { state };
    case 'gone':
      if (key.name === 'enter') return { state: movedOn(state, key.at) };
      return hint(state, 'Nothing was done: what you were reading is gone. Enter goes to the next.');
    default:
      return key.name === 'enter' ? zoomed(state) : { state };
  }
}

function addLine(state: State): Step {
  const board = state.selected.type === 'line' ? state.selected.line.board : undefined;
  return { state: { ...state, entry: { type: 'line-key', board, field: fieldOf('') } } };
}
