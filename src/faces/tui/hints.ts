import { mayWrite } from '../../domain/board/line';
import type { DialogView } from '../../domain/dialogs/view';
import { choicesOf } from '../words/choices';
import { dialogChoicesOf } from '../words/dialog-choices';
import { mayReveal } from '../words/dialogs';
import { isPicked } from './form';
import { draftOf } from './press-dialog';
import type { Entry, State } from './state';

/** What each key does, in the order shown. */
export type Hints = Record<string, string>;

function formHints(state: State, dialog: DialogView): Hints {
  const draft = draftOf(state, dialog);
  const question = dialog.questions?.[draft.at];
  if (!question) return { 'y or Enter': 'send these answers', '←': 'change one' };
  const { length } = question.options;
  return {
    ...(length > 0 && { [`1-${Math.min(9, length)}`]: question.multiSelect ? 'tick' : 'pick' }),
    ...(isPicked(draft, draft.at) && { Enter: 'go on' }),
    t: 'type',
    ...(dialog.questions?.length !== 1 && { '←/→': 'question' }),
  };
}

function dialogHints(state: State, dialog: DialogView | undefined): Hints {
  const reveal = dialog && mayReveal(dialog) && { v: state.exact ? 'mask' : 'reveal' };
  if (!dialog?.answerable) return { o: 'go to its pane', x: 'dismiss', ...reveal };
  const choices = dialogChoicesOf(dialog).filter(({ input }) => input.mode === undefined);
  return {
    ...(dialog.questions && formHints(state, dialog)),
    ...Object.fromEntries(choices.map(({ press, label }) => [press, label])),
    ...reveal,
    m: state.notes[dialog.id] ? 'edit the note' : 'note',
    o: 'pane',
  };
}

function rowHints(state: State): Hints {
  const { selected: row, loaded, notes } = state;
  switch (row.type) {
    case 'dialog':
      return dialogHints(state, loaded?.dialog);
    case 'need': {
      if (!loaded?.view) return {};
      const keys = choicesOf(loaded.view).map(({ press }) => press);
      const rule = keys.length > 5 ? '[key]' : keys.join('/');
      if (notes[row.need.id])
        return { [rule]: 'rule with the note', Enter: 'answer and close', c: 'ask back', m: 'edit' };
      const does = keys.length === 1 && loaded.view.kind === 'credential' ? 'done' : 'rule';
      return {
        [rule]: does,
        m: 'note',
        c: 'ask back',
        h: loaded.view.held ? 'release' : 'hold',
        z: row.need.snoozedUntil ? 'wake' : 'snooze',
        o: 'pane',
      };
    }
    case 'session':
      return {
        r: 'reply',
        Enter: row.session.loc ? 'go to its pane' : 'say where it is',
        x: 'dismiss',
        ...(row.session.mark === 'needs-you' && { z: row.session.snoozedUntil ? 'wake' : 'snooze' }),
      };
    case 'reply':
      return { ...(row.reply.heldBack && { s: 'send anyway' }), x: 'clear it' };
    case 'line':
      return mayWrite(row.line.whose, 'user') ? { Enter: 'edit', a: 'add', 'd d': 'drop' } : { a: 'add' };
    case 'new-line':
      return { a: 'add' };
    case 'gone':
      return { Enter: 'next' };
    default:
      return {};
  }
}

/** The most useful first, as a narrow screen drops the last ones. */
export function hintsOf(state: State): Hints {
  const { overlay, search, undoable, selected, notes } = state;
  if (overlay === 'help') return { Esc: 'back' };
  if (state.history && !overlay) {
    const keys = selected.type === 'need' ? choicesOf(selected.need).map(({ press }) => press) : [];
    const change = keys.length > 0 && { [keys.join('/')]: 'change the ruling', m: 'note', h: 'reopen' };
    return { H: 'inbox', ...change, '/': 'search', 'j/k': 'move', Enter: 'zoom' };
  }
  const marks: Hints = state.marked?.length
    ? { R: `take the recommendation on ${state.marked.length} marked`, v: 'mark' }
    : {};
  const first = {
    ...(!overlay && (state.statusResult.status?.defaulted.length ?? 0) > 0 && { H: 'see defaults' }),
    ...marks,
    ...rowHints(state),
    ...(undoable.length > 0 && undoable.at(-1)?.type !== 'answer' && { u: 'undo' }),
  };
  if (overlay) return { ...first, 'j/k': 'scroll', Esc: 'back' };
  const zoom = selected.type === 'need' &&
    !notes[selected.need.id] && {
      Enter: 'zoom',
      R: marks.R ?? 'recommended',
      v: 'mark',
      ...(selected.need.applyOn && { p: 'take part' }),
    };
  return {
    ...first,
    ...(search !== '' && { Esc: 'end search' }),
    'j/k': 'move',
    Tab: 'panel',
    '/': 'search',
    P: 'projects',
    ...zoom,
  };
}

export const PICKER_HINTS: Hints = {
  y: 'take',
  n: 'leave',
  Enter: 'rule',
  'a/d': 'so for the rest of the file',
  'j/k': 'move',
};

export const ENTRY_HINTS: Record<Entry['type'], Hints> = {
  search: { Enter: 'keep these rows' },
  note: { Enter: 'keep it, then rule or answer with it', 'Ctrl-J': 'new line' },
  reply: { Enter: 'send', 'Ctrl-J': 'new line' },
  snooze: { Enter: 'snooze: 1h if empty, or 30m, 2d, tomorrow 09:00' },
  comment: { Enter: 'send; the ask stays open', 'Ctrl-J': 'new line' },
  pick: { Enter: 'keep it' },
  'line-key': { Enter: 'go on to its text' },
  'line-value': { Enter: 'save', 'Ctrl-J': 'new line', 'Ctrl-U': 'clear' },
};
