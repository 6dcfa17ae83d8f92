import type { AnswerInput } from '../../domain/dialogs/answer';
import { allowNeedsConfirmation, type DialogView } from '../../domain/dialogs/view';
import { plural } from '../../domain/text/words';
import { dialogChoicesOf, mustBeSeenWhole, OPTION_KEYS } from '../words/dialog-choices';
import { mayReveal, notAnswerableWords, TOO_LARGE } from '../words/dialogs';
import { fieldOf } from './field';
import { answered, type Draft, EMPTY_DRAFT, isPicked, toggled } from './form';
import { guarded, tooQuick } from './guard';
import type { Key } from './keyboard';
import { linesUnseen } from './seen';
import { hint, type PressedAnswer, type State, type Step } from './state';

export function draftOf({ drafts }: State, { id }: DialogView): Draft {
  return drafts[id] ?? EMPTY_DRAFT;
}

export function withDraft(state: State, { id }: DialogView, draft: Draft): State {
  const scroll = draft.at === (state.drafts[id]?.at ?? 0) ? state.scroll : 0;
  return { ...state, scroll, drafts: { ...state.drafts, [id]: draft } };
}

/** Scrolls back to the first line that was skipped, if one was. */
function notYetSeen(state: State, unseen: number): Step {
  const scroll = Math.min(state.scroll, state.seen?.upTo ?? 0);
  const what = Number.isFinite(unseen) ? plural(unseen, 'line') : 'its text';
  return hint({ ...state, scroll }, `Not allowed yet: ${what} still to be shown. Space shows more.`);
}

function answer(state: State, dialog: DialogView, given: AnswerInput, key: Key): Step {
  const effect: PressedAnswer = { type: 'answer', dialog, input: { ...given, note: state.notes[dialog.id] ?? '' } };
  if (given.decision === 'deny' || dialog.type === 'form') return guarded(state, key, { state, effect });
  const unseen = linesUnseen(state.seen, state.selected.id);
  if (unseen > 0) return notYetSeen(state, unseen);
  if (!allowNeedsConfirmation(dialog, given)) return guarded(state, key, { state, effect });
  const question = { type: 'confirm-answer', answer: effect, press: key.name, askedAt: key.at } as const;
  return guarded(state, key, { state: { ...state, question } });
}

function send(state: State, dialog: DialogView, draft: Draft, key: Key): Step {
  const { questions = [] } = dialog;
  const at = questions.findIndex((_, each) => !isPicked(draft, each));
  if (at >= 0) return hint(withDraft(state, dialog, { ...draft, at }), `Question ${at + 1} has no answer yet.`);
  return answer(state, dialog, { decision: 'allow', picks: draft.picks.map((pick) => pick ?? '') }, key);
}

function onForm(state: State, dialog: DialogView, key: Key): Step | undefined {
  const { questions = [] } = dialog;
  const draft = draftOf(state, dialog);
  const question = questions[draft.at];
  const drafted = (next: Draft): Step => ({ state: withDraft(state, dialog, next) });
  const goTo = (at: number): Step => drafted({ ...draft, at: Math.max(0, Math.min(questions.length, at)) });
  if (key.name === 'y' || (key.name === 'enter' && !question)) return send(state, dialog, draft, key);
  if (key.name === 'left') return goTo(draft.at - 1);
  if (key.name === 'right' || (key.name === 'enter' && isPicked(draft, draft.at))) return goTo(draft.at + 1);
  if (!question) return undefined;
  const pick = draft.picks[draft.at];
  if (key.name === 't')
    return {
      state: { ...state, entry: { type: 'pick', dialog, field: fieldOf(typeof pick === 'string' ? pick : '') } },
    };
  const label = question.options[OPTION_KEYS.indexOf(key.name)]?.label;
  if (label === undefined) return undefined;
  if (key.inBurst || key.at < state.guard.readyAt) return tooQuick(state, key);
  const unseen = mustBeSeenWhole(dialog) ? linesUnseen(state.seen, state.selected.id) : 0;
  if (unseen > 0) return notYetSeen(state, unseen);
  if (question.multiSelect) return drafted(toggled(draft, question, label));
  const next = answered(draft, [label]);
  return questions.length === 1 ? send(state, dialog, next, key) : drafted(next);
}

/** The step for a key that answers the dialog, or works towards that. */
export function pressOnDialog(state: State, dialog: DialogView, key: Key): Step | undefined {
  if (key.name === 'v' && mayReveal(dialog)) {
    if (state.exact) return { state: { ...state, exact: undefined } };
    return guarded(state, key, { state, effect: { type: 'reveal', dialog } });
  }
  if (!dialog.answerable) return undefined;
  const choice = dialogChoicesOf(dialog).find(({ press }) => press === key.name.toLowerCase());
  if (choice) return answer(state, dialog, choice.input, key);
  if (key.name === 'm')
    return {
      state: { ...state, entry: { type: 'note', about: dialog, field: fieldOf(state.notes[dialog.id] ?? '') } },
    };
  return dialog.type === 'form' && !dialog.tooLarge ? onForm(state, dialog, key) : undefined;
}

export function whyKeyIsUnused(dialog: DialogView): string {
  if (dialog.why) return `${notAnswerableWords(dialog.why)} Press o for its pane.`;
  if (dialog.tooLarge) return TOO_LARGE;
  if (dialog.type === 'form') return 'A digit picks an option, t types an answer, y sends the form and n declines it.';
  return `This ${dialog.type} takes ${dialogChoicesOf(dialog)
    .map(({ press }) => press)
    .join(', ')}, or m for a note.`;
}
