import { pickOf } from '../../domain/dialogs/answer';
import type { DialogView } from '../../domain/dialogs/view';
import { messageOf } from '../../domain/errors';
import { divided, partWith, upTo } from '../../domain/evidence/stored';
import type { Action } from '../../domain/inbox/action';
import {
  firstUnanswered,
  hasPreviews,
  isFillable,
  isOptional,
  OPTION_KEYS,
  toggledLabels,
} from '../../domain/inbox/actions/dialogs';
import { optionActionName } from '../../domain/inbox/actions/needs';
import type { NeedView } from '../../domain/needs/view';
import { mayReveal } from '../../domain/words/dialogs';
import { rowHints } from './draw-footer';
import { guarded, invitingAnother, notYetSeen, pressAction, tooQuick } from './guard';
import type { Key } from './keyboard';
import { clamped, movedOn, NEW_LINE, panelWith } from './selection';
import {
  type Effect,
  editing,
  type Form,
  formOf,
  hint,
  isPicked,
  labelsAt,
  type Picking,
  type Piece,
  type State,
  type Step,
  selectedActions,
  selectedSubject,
} from './state';

function withForm(state: State, { id }: DialogView, form: Form): State {
  const scroll = form.at === (state.forms[id]?.at ?? 0) ? state.scroll : 0;
  return { ...state, scroll, forms: { ...state.forms, [id]: form } };
}

function send(state: State, dialog: DialogView, form: Form, key: Key): Step | undefined {
  const action = selectedActions(state, form).find(({ name }) => name === 'allow');
  const at = firstUnanswered(dialog, form.picks);
  if (action?.whyNot && at >= 0) return hint(withForm(state, dialog, { ...form, at }), action.whyNot);
  return action && pressAction(state, action, key);
}

/** Fills in a form, one question at a time. Gives nothing for a key that is not one of the form's. */
function pressOnForm(state: State, dialog: DialogView, key: Key): Step | undefined {
  const { questions = [] } = dialog;
  const form = formOf(state, dialog);
  const { at, picks } = form;
  const question = questions[at];
  const goTo = (to: number): Step => withForm(state, dialog, { picks, at: clamped(to, questions.length) });
  const answered = (pick: string[] | string): Form => ({ at: at + 1, picks: picks.with(at, pick) });
  if (key.name === 'y' || (key.name === 'enter' && !question)) return send(state, dialog, form, key);
  if (key.name === 'left') return goTo(at - 1);
  if (key.name === 'right') return goTo(at + 1);
  if (!question) return undefined;
  if (key.name === 'enter' && (isPicked(form, at) || isOptional(question))) return goTo(at + 1);
  if (key.name === '0' && isOptional(question)) return withForm(state, dialog, answered(''));
  const typing = (from: State, text: string): State =>
    editing(from, { label: 'Your answer', hints: { Enter: 'keep it' }, needsText: true, submit }, text);
  const submit = (closed: State, text: string): Step => {
    try {
      const pick = pickOf(question, text);
      return withForm(closed, dialog, answered(question.onlyOptions ? pick : text.trim()));
    } catch (error) {
      return hint(typing(closed, text), messageOf(error));
    }
  };
  if (key.name === 't') return typing(state, typeof picks[at] === 'string' ? picks[at] : '');
  const label = question.options[OPTION_KEYS.indexOf(key.name)]?.label;
  if (label === undefined) return undefined;
  if (key.inBurst || key.at < state.guard.readyAt) return tooQuick(state, key);
  const unseen = hasPreviews(dialog) && notYetSeen(state);
  if (unseen) return unseen;
  if (question.multiSelect)
    return withForm(state, dialog, { at, picks: picks.with(at, toggledLabels(question, labelsAt(form, at), label)) });
  const next = answered([label]);
  return questions.length === 1 ? send(state, dialog, next, key) : withForm(state, dialog, next);
}

export const STEPS: Record<string, number> = { j: 1, down: 1, k: -1, up: -1 };

function startPicking(state: State, need: NeedView, key: Key): Step {
  const pieces = divided(need.evidence.files).flatMap(({ path, count }) =>
    upTo(count).map((hunk): Piece => ({ path, hunk, of: count })),
  );
  if (pieces.length < 2)
    return hint(state, pieces.length === 0 ? 'This ask has no diff.' : 'Its diff is one piece, so it goes whole.');
  return guarded(state, key, showing(state, { need, pieces, at: 0 }, 0));
}

function showing(state: State, picking: Picking, at: number): State {
  return { ...state, scroll: 0, picking: { ...picking, at: clamped(at, picking.pieces.length - 1) } };
}

/** Takes or leaves the pieces from the one shown up to `last`, and shows the next. */
function decided(state: State, picking: Picking, isTaken: boolean, last: number): Step {
  const pieces = picking.pieces.map((piece, at) => (at >= picking.at && at <= last ? { ...piece, isTaken } : piece));
  const next = showing(invitingAnother(state), { ...picking, pieces }, last + 1);
  return last + 1 < pieces.length ? next : hint(next, 'That was the last. Enter rules, and k goes back.');
}

function finished(state: State, { need, pieces }: Picking, key: Key): Step {
  const taken = new Set(pieces.filter(({ isTaken }) => isTaken).map(({ path, hunk }) => `${hunk} ${path}`));
  if (taken.size === 0) return hint(state, 'Nothing is taken yet. Press y on a hunk, or Esc to go back.');
  const only = partWith(divided(need.evidence.files), (path, hunk) => taken.has(`${hunk} ${path}`));
  const action = selectedActions(state, { only }).find(({ name }) => name === optionActionName(need.applyOn));
  return action ? pressAction(state, action, key) : state;
}

/** The keys of `git add -p`. Nothing is written before Enter. */
export function pressInPicker(state: State, picking: Picking, key: Key): Step {
  const { need, pieces, at } = picking;
  const { name } = key;
  const closed = { ...state, picking: undefined, scroll: 0 };
  if (name === 'escape' || name === 'q') return hint(closed, 'Nothing was ruled.');
  const view = state.selected.isGone ? undefined : state.loaded?.ask;
  if (view?.id !== need.id || view.digest !== need.digest)
    return hint(closed, 'Nothing was ruled: the ask changed or was settled while you picked.');
  if (name === 'enter') return finished(state, picking, key);
  const by = STEPS[name];
  if (by) return showing(state, picking, at + by);
  if (key.inBurst) return tooQuick(state, key);
  if (name === 'y' || name === 'n') return decided(state, picking, name === 'y', at);
  const lastOfFile = pieces.findLastIndex(({ path }) => path === pieces[at]?.path);
  if (name === 'a' || name === 'd') return decided(state, picking, name === 'a', lastOfFile);
  return hint(state, 'y takes this hunk and n leaves it; a and d do so for the rest of its file.');
}

/** An option's or an answer's key works in either case. */
function isKeyOf({ keys, role }: Action, { name }: Key): boolean {
  const takesAnyCase = role === 'option' || role === 'answer';
  return keys.includes(name) || (takesAnyCase && keys[0]?.toLowerCase() === name.toLowerCase());
}

function addLine(state: State): Step {
  const board = state.selected.line?.board;
  const submit = (closed: State, key: string): Step => ({ ...closed, effect: { type: 'add-line', board, key } });
  const hints = { Enter: 'go on to its text' };
  return editing(state, { label: 'Name of the new line', hints, needsText: true, submit });
}

function writeNote(state: State): Step {
  const { ref, dialog } = state.selected;
  const Enter = dialog ? 'keep it, then answer' : 'keep it, then rule or answer with it';
  const submit = (closed: State, text: string): Step =>
    invitingAnother({ ...closed, notes: { ...closed.notes, [ref]: text.trim() } });
  return editing(state, { label: 'Note', hints: { Enter, 'Ctrl-J': 'new line' }, submit }, state.notes[ref]);
}

/** A mark keeps the ask as it was shown, so that one which changes afterwards is left out. */
function withMarkToggled(state: State, need: NeedView): State {
  const { marked = [] } = state;
  const others = marked.filter(({ id }) => id !== need.id);
  return { ...state, marked: others.length < marked.length ? others : [...marked, need] };
}

function pressOwnKey(state: State, key: Key): Step | undefined {
  const { ref, ask, content, session, dialog } = selectedSubject(state);
  const run = (effect: Effect): Step => guarded(state, key, { ...state, effect });
  const target = ask?.id ?? (session && `${session.host}:${session.id}`);
  switch (key.name) {
    case 'm':
      return ask || content?.answerable ? writeNote(state) : undefined;
    case 'o':
      return target ? run({ type: 'jump', target }) : undefined;
    case 'O':
      return ask && run({ type: 'open-attachments', need: ask });
    case 'p':
      return ask && startPicking(state, ask, key);
    case 'R':
      return ask && hint(state, 'This ask has no recommendation.');
    case 'v':
      if (!content || !mayReveal(content)) return ask && guarded(state, key, withMarkToggled(state, ask));
      return state.exact ? { ...state, exact: undefined } : run({ type: 'reveal', dialog: content });
    case 'a':
      return panelWith(state.panels, state.selected)?.type === 'board' ? addLine(state) : undefined;
    case 'enter':
      if (ref === NEW_LINE.ref) return addLine(state);
      if (target && session && !dialog) return run({ type: 'jump', target });
      return { ...state, overlay: state.overlay ? undefined : 'detail' };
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
    if (key.name === 'enter') return movedOn(state, key.at);
    return hint(state, 'Nothing was done: what you were reading is gone. Enter goes to the next.');
  }
  const content = state.loaded?.content;
  const action = selectedActions(state).find((each) => isKeyOf(each, key));
  const step =
    (content && isFillable(content) ? pressOnForm(state, content, key) : undefined) ??
    (action ? pressAction(state, action, key) : pressOwnKey(state, key));
  return step ?? (key.text.trim() ? hint(state, whyUnused(state)) : state);
}
