import type { BoardRow } from '../../app/board/read';
import { whyNoReply } from '../../clients/all';
import type { NeedView } from '../../domain/needs/view';
import type { SessionRow } from '../../domain/sessions/rows';
import { choiceFor, choicesOf } from '../words/choices';
import { askingBack } from './ask-back';
import { fieldOf } from './field';
import { guarded, tooQuick } from './guard';
import type { Key } from './keyboard';
import { startPicking } from './pick-hunks';
import { pressOnDialog, whyKeyIsUnused } from './press-dialog';
import { pressedRuling, takeRecommendation, toggleMark } from './press-ruling';
import { panelWith } from './rows';
import { movedOn } from './selection';
import { pressSnooze } from './snooze';
import { type Effect, hint, type State, type Step } from './state';

/** Shows a hint for a key that does nothing on this row. */
function unused(state: State, key: Key, text: string): Step {
  return key.text.trim() ? hint(state, text) : { state };
}

function zoomed(state: State): Step {
  return { state: { ...state, overlay: state.overlay ? undefined : 'detail' } };
}

function onNeed(state: State, need: NeedView, key: Key): Step {
  const note = state.notes[need.id] ?? '';
  const choice = choiceFor(need, key.name);
  if (choice || (key.name === 'enter' && note !== '')) {
    return pressedRuling(state, key, { type: 'rule', need, choice, note });
  }
  switch (key.name) {
    case 'enter':
      return zoomed(state);
    case 'p':
      return startPicking(state, need, key);
    case 'R':
      return takeRecommendation(state, need, key);
    case 'v':
      return toggleMark(state, need, key);
    case 'c':
      return askingBack(state, need);
    case 'm':
      return { state: { ...state, entry: { type: 'note', about: need, field: fieldOf(note) } } };
    case 'h':
      return guarded(state, key, { state, effect: { type: 'hold', need, note } });
    case 'O':
      return guarded(state, key, { state, effect: { type: 'open-attachments', need } });
    case 'z':
      return pressSnooze(state, need, key);
    case 'o':
      return guarded(state, key, { state, effect: { type: 'jump', target: need.id } });
    default: {
      const keys = choicesOf(need).map(({ press }) => press);
      return unused(state, key, `This ask takes ${keys.join(', ')}, m to answer in words, or c to ask back.`);
    }
  }
}

function onSession(state: State, session: SessionRow, key: Key): Step {
  const jump: Effect = { type: 'jump', target: `${session.host}:${session.id}` };
  if (key.name === 'o' || key.name === 'enter') return guarded(state, key, { state, effect: jump });
  if (key.name === 'x') return guarded(state, key, { state, effect: { type: 'dismiss', session } });
  if (key.name === 'z') return pressSnooze(state, session, key);
  const noReply = key.name === 'r' && whyNoReply(session.agent);
  if (noReply) return hint(state, `${noReply} o goes to its pane.`);
  if (key.name === 'r') return { state: { ...state, entry: { type: 'reply', session, field: fieldOf('') } } };
  return unused(state, key, 'On a session, r replies, Enter goes to its pane and x dismisses its mark.');
}

function onDialog(state: State, session: SessionRow, key: Key): Step {
  const dialog = state.loaded?.dialog;
  const step = dialog && pressOnDialog(state, dialog, key);
  if (step) return step;
  if (key.name === 'enter') return zoomed(state);
  if (['o', 'x', 'r', 'z'].includes(key.name)) return onSession(state, session, key);
  return unused(state, key, dialog ? whyKeyIsUnused(dialog) : 'This dialog cannot be read, so nothing was done.');
}

function onLine(state: State, line: BoardRow, key: Key): Step {
  if (key.name === 'd') return guarded(state, key, { state, effect: { type: 'ask-to-drop', line } });
  if (key.name !== 'enter')
    return unused(state, key, 'On the board, Enter edits a line, a adds one and d twice drops one.');
  return key.inBurst ? tooQuick(state, key) : { state, effect: { type: 'open-line', line } };
}

export function pressOnRow(state: State, key: Key): Step {
  const { selected: row, loaded } = state;
  if (key.name === 'a' && panelWith(state.panels, row)?.type === 'board') return addLine(state);
  switch (row.type) {
    case 'need':
      return loaded?.view
        ? onNeed(state, loaded.view, key)
        : hint(state, 'This ask cannot be read, so nothing was done.');
    case 'dialog':
      return onDialog(state, row.session, key);
    case 'session':
      return onSession(state, row.session, key);
    case 'reply':
      if (key.name === 's' && row.reply.heldBack) {
        const effect: Effect = { type: 'send-reply', id: row.reply.id, question: row.to?.question ?? '' };
        return guarded(state, key, { state, effect });
      }
      if (key.name === 'x') return guarded(state, key, { state, effect: { type: 'clear-reply', id: row.reply.id } });
      return key.name === 'enter' ? zoomed(state) : unused(state, key, 'On a reply, x takes it back.');
    case 'line':
      return onLine(state, row.line, key);
    case 'new-line':
      return key.name === 'enter' ? addLine(state) : unused(state, key, 'The board is empty. Press a to add a line.');
    case 'gone':
      if (key.name === 'enter') return { state: movedOn(state, key.at) };
      return hint(state, 'Nothing was done: what you were reading is gone. Enter goes to the next.');
    default:
      return key.name === 'enter'
        ? zoomed(state)
        : unused(state, key, 'There is nothing to rule on here. Tab goes to the next panel.');
  }
}

function addLine(state: State): Step {
  const board = state.selected.type === 'line' ? state.selected.line.board : undefined;
  return { state: { ...state, entry: { type: 'line-key', board, field: fieldOf('') } } };
}
