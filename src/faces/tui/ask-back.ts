import { commentOnNeed } from '../../app/needs/comment';
import type { NeedView } from '../../domain/needs/view';
import { askedBackWords } from '../words/done';
import { fieldOf } from './field';
import { GLANCE_MS, notBefore } from './guard';
import { asksIn } from './rows';
import { select } from './selection';
import type { Services } from './services';
import { type State, type Step, say, withNote } from './state';

/** A note that was begun becomes the question: the person may have pressed `m` first. */
export function askingBack(state: State, need: NeedView): Step {
  return { state: { ...state, entry: { type: 'comment', need, field: fieldOf(state.notes[need.id] ?? '') } } };
}

export function askBack(
  state: State,
  { need, text }: { need: NeedView; text: string },
  { context, refreshed }: Services,
): State {
  commentOnNeed(context, need, text);
  // Move on first, to the row that was next: this one is about to move down.
  const asks = asksIn(state.panels);
  const at = asks.findIndex(({ id }) => id === state.selected.id);
  const next = refreshed(select(withNote({ ...state, entry: undefined }, need, ''), asks[at + 1] ?? asks[at - 1]));
  return say({ ...next, guard: notBefore(next.guard, performance.now() + GLANCE_MS) }, 'done', askedBackWords(need));
}
