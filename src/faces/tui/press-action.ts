import type { Action, Prompt } from '../../domain/inbox/action';
import { confirmationOf } from '../../domain/inbox/actions/needs';
import { guarded, ifDeliberate, notYetSeen, tooQuick } from './guard';
import { fieldOf, type Key } from './keyboard';
import { hint, type Question, type State, type Step } from './state';

// From the key of an action to its effect: its precondition, its prompt and its confirmation.

export function prompted(state: State, action: Action, prompt: Prompt): State {
  return { ...state, entry: { type: 'prompt', action, prompt, field: fieldOf(prompt.initial ?? '') } };
}

export function pressAction(state: State, action: Action, key: Key): Step {
  const { whyNot, role, prompt } = action;
  if (whyNot) return hint(state, role === 'answer' || role === 'reply' ? `${whyNot} Press o for its pane.` : whyNot);
  if (prompt)
    return key.name === 'enter' && key.inBurst ? tooQuick(state, key) : { state: prompted(state, action, prompt) };
  const confirmation = confirmationOf(action);
  const step: Step = confirmation
    ? { state: { ...state, question: { ...confirmation, action, askedAt: key.at } } }
    : { state, effect: { type: 'act', action } };
  return (action.mustBeSeen && notYetSeen(state)) || guarded(state, key, step);
}

export function pressOnQuestion(state: State, { action, askedAt, isLight }: Question, key: Key): Step {
  const closed = { ...state, question: undefined };
  const step: Step = { state: closed, effect: { type: 'act', action } };
  const isOwnKey = key.name.toLowerCase() === action.keys[0]?.toLowerCase();
  if (isLight && isOwnKey && !key.inBurst) return step;
  if (isLight || (!isOwnKey && key.name !== 'enter')) return hint(closed, 'Nothing was done.');
  // A key that was on its way before the question was on the screen does not answer it.
  return key.at > askedAt ? ifDeliberate(state, key, step) : tooQuick(state, key);
}
