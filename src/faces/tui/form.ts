import type { DialogView } from '../../domain/dialogs/view';
import { firstUnanswered, mustBeSeenWhole, OPTION_KEYS, toggledLabels } from '../../domain/inbox/actions/dialogs';
import { notYetSeen, tooQuick } from './guard';
import { fieldOf, type Key } from './keyboard';
import { pressAction } from './press-action';
import { type Form, hint, type State, type Step, selectedActions } from './state';

// Filling in a dialog's form, one question at a time.

export function formOf({ forms }: State, { id, questions = [] }: DialogView): Form {
  return forms[id] ?? { at: 0, picks: questions.map(() => '') };
}

export function withForm(state: State, { id }: DialogView, form: Form): State {
  const scroll = form.at === (state.forms[id]?.at ?? 0) ? state.scroll : 0;
  return { ...state, scroll, forms: { ...state.forms, [id]: form } };
}

export function isPicked({ picks }: Form, at: number): boolean {
  return (picks[at]?.length ?? 0) > 0;
}

export function labelsAt({ picks }: Form, at: number): string[] {
  const pick = picks[at];
  return Array.isArray(pick) ? pick : [];
}

/** Answers the present question, and goes on to the next. */
export function answered({ at, picks }: Form, pick: string[] | string): Form {
  return { at: at + 1, picks: picks.with(at, pick) };
}

function send(state: State, dialog: DialogView, form: Form, key: Key): Step | undefined {
  const action = selectedActions(state, form).find(({ name }) => name === 'allow');
  const at = firstUnanswered(dialog, form.picks);
  if (action?.whyNot && at >= 0) return hint(withForm(state, dialog, { ...form, at }), action.whyNot);
  return action && pressAction(state, action, key);
}

/** Gives nothing for a key that is not one of the form's. */
export function pressOnForm(state: State, dialog: DialogView, key: Key): Step | undefined {
  const { questions = [] } = dialog;
  const form = formOf(state, dialog);
  const question = questions[form.at];
  const filled = (next: Form): Step => ({ state: withForm(state, dialog, next) });
  const goTo = (at: number): Step => filled({ ...form, at: Math.max(0, Math.min(questions.length, at)) });
  if (key.name === 'y' || (key.name === 'enter' && !question)) return send(state, dialog, form, key);
  if (key.name === 'left') return goTo(form.at - 1);
  if (key.name === 'right' || (key.name === 'enter' && isPicked(form, form.at))) return goTo(form.at + 1);
  if (!question) return undefined;
  const pick = form.picks[form.at];
  const field = fieldOf(typeof pick === 'string' ? pick : '');
  if (key.name === 't') return { state: { ...state, entry: { type: 'pick', dialog, field } } };
  const label = question.options[OPTION_KEYS.indexOf(key.name)]?.label;
  if (label === undefined) return undefined;
  if (key.inBurst || key.at < state.guard.readyAt) return tooQuick(state, key);
  const unseen = mustBeSeenWhole(dialog) && notYetSeen(state);
  if (unseen) return unseen;
  if (question.multiSelect)
    return filled({
      ...form,
      picks: form.picks.with(form.at, toggledLabels(question, labelsAt(form, form.at), label)),
    });
  const next = answered(form, [label]);
  return questions.length === 1 ? send(state, dialog, next, key) : filled(next);
}
