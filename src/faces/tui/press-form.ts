import { pickOf } from '../../domain/dialogs/answer';
import type { DialogView } from '../../domain/dialogs/view';
import { messageOf } from '../../domain/errors';
import {
  BLANK,
  type Filled,
  firstUnanswered,
  hasPreviews,
  isOptional,
  OPTION_KEYS,
  toggledLabels,
} from '../../domain/inbox/actions/dialogs';
import { notYetSeen, pressAction, tooQuick } from './guard';
import type { Key } from './keyboard';
import { clamped } from './selection';
import { editing, type Form, formOf, hint, isPicked, picksIn, type State, type Step, selectedActions } from './state';

function withForm(state: State, { id }: DialogView, form: Form): State {
  const scroll = form.at === (state.forms[id]?.at ?? 0) ? state.scroll : 0;
  return { ...state, scroll, forms: { ...state.forms, [id]: form } };
}

function send(state: State, dialog: DialogView, form: Form, key: Key): Step | undefined {
  const picks = picksIn(dialog, form);
  const action = selectedActions(state, { picks }).find(({ name }) => name === 'allow');
  const at = firstUnanswered(dialog, picks);
  if (action?.whyNot && at >= 0) return hint(withForm(state, dialog, { ...form, at }), action.whyNot);
  return action && pressAction(state, action, key);
}

/** Fills in a form, one question at a time. Gives nothing for a key that is not one of the form's. */
export function pressOnForm(state: State, dialog: DialogView, key: Key): Step | undefined {
  const { questions = [] } = dialog;
  const form = formOf(state, dialog);
  const { at, filled } = form;
  const question = questions[at];
  const goTo = (to: number): Step => withForm(state, dialog, { filled, at: clamped(to, questions.length) });
  if (key.name === 'y' || (key.name === 'enter' && !question)) return send(state, dialog, form, key);
  if (key.name === 'left') return goTo(at - 1);
  if (key.name === 'right') return goTo(at + 1);
  if (!question) return undefined;
  const { multiSelect, onlyOptions } = question;
  const own = filled[at] ?? BLANK;
  const answered = (next: Partial<Filled>): Form => ({ at: at + 1, filled: filled.with(at, { ...BLANK, ...next }) });
  const added = (next: Partial<Filled>): Form => ({ at, filled: filled.with(at, { ...own, ...next }) });
  if (key.name === 'enter' && (isPicked(form, at) || isOptional(question))) return goTo(at + 1);
  if (key.name === '0' && isOptional(question)) return withForm(state, dialog, answered(BLANK));
  const goesWithTicks = multiSelect && !onlyOptions;
  const typing = (from: State, text: string): State =>
    editing(from, { label: 'Your answer', hints: { Enter: 'keep it' }, needsText: !goesWithTicks, submit }, text);
  const submit = (closed: State, text: string): Step => {
    const typed = text.trim();
    try {
      const labels = typed === '' ? [] : pickOf(question, text);
      return withForm(
        closed,
        dialog,
        goesWithTicks ? added({ typed }) : answered(onlyOptions ? { labels } : { typed }),
      );
    } catch (error) {
      return hint(typing(closed, text), messageOf(error));
    }
  };
  if (key.name === 't') return typing(state, own.typed);
  const label = question.options[OPTION_KEYS.indexOf(key.name)]?.label;
  if (label === undefined) return undefined;
  if (key.inBurst || key.at < state.guard.readyAt) return tooQuick(state, key);
  const unseen = hasPreviews(dialog) && notYetSeen(state);
  if (unseen) return unseen;
  if (multiSelect) return withForm(state, dialog, added({ labels: toggledLabels(question, own.labels, label) }));
  const next = answered({ labels: [label] });
  return questions.length === 1 ? send(state, dialog, next, key) : withForm(state, dialog, next);
}
