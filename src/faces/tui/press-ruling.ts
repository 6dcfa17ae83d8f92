import type { NeedView } from '../../domain/needs/view';
import { needsConfirmation } from '../../domain/rulings/offers';
import { choicesOf } from '../words/choices';
import { guarded } from './guard';
import type { Key } from './keyboard';
import { hint, type PressedRuling, type State, type Step } from './state';

/** Rules, or first asks once more where the need calls for that. */
export function pressedRuling(state: State, key: Key, ruling: PressedRuling): Step {
  const asked: State = { ...state, question: { type: 'confirm', ruling, askedAt: key.at } };
  return guarded(
    state,
    key,
    state.history || needsConfirmation(ruling.need) ? { state: asked } : { state, effect: ruling },
  );
}

export function takeRecommendation(state: State, need: NeedView, key: Key): Step {
  const choice = choicesOf(need).find(({ option }) => option.key === need.recommendation);
  if (!choice) return hint(state, 'This ask has no recommendation.');
  return pressedRuling(state, key, { type: 'rule', need, choice, note: state.notes[need.id] ?? '' });
}

/** A mark keeps the ask as it was shown, so that one which changes afterwards is left out. */
export function toggleMark(state: State, need: NeedView, key: Key): Step {
  const { marked = [] } = state;
  const others = marked.filter(({ id }) => id !== need.id);
  return guarded(state, key, {
    state: { ...state, marked: others.length < marked.length ? others : [...marked, need] },
  });
}
