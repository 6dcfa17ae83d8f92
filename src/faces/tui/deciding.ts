// The inbox takes keys while a `before:` hook decides on a write, so its state may have changed by the time of the outcome.
import { GLANCE_MS, notBefore } from './guard';
import { withStatusResult } from './selection';
import type { Effect, State } from './state';

export const DECIDING = 'A hook is still deciding. Your change is not made yet.';

/** A write, and the state in which it was asked for. */
export interface Pressed {
  effect: Effect;
  state: State;
}

/** Whether the write may change other rows than the selected one. */
function touchesOtherRows({ effect }: Pressed): boolean {
  return effect.type === 'undo' || effect.type === 'rule-marked';
}

/** A jump may end the inbox, or take its terminal, before the waiting change is made. */
export function whyNotNow(next: Pressed, deciding: Pressed[]): string | undefined {
  const clashes = (each: Pressed): boolean =>
    touchesOtherRows(each) ||
    touchesOtherRows(next) ||
    next.effect.type === 'jump' ||
    each.state.selected.id === next.state.selected.id;
  return deciding.some(clashes) ? 'Nothing was done: a hook is still deciding on your last change.' : undefined;
}

/** The state to make the write in: what it is about as at the key press, and the rest as it is now. */
export function asLeft({ state }: Pressed, now: State): State {
  return { ...now, selected: state.selected, marked: state.marked, entry: state.entry, picking: state.picking };
}

/** Where the person has moved on, the outcome leaves their place and their typing alone. */
export function withOutcome({ state }: Pressed, now: State, done: State, time: number): State {
  const parts = ['entry', 'question', 'picking', 'marked'] as const;
  if (now.selected.id === state.selected.id && parts.every((part) => now[part] === state[part])) return done;
  const { message, undoable, answered, notes } = done;
  const marked = now.marked === state.marked ? done.marked : now.marked;
  const guard = notBefore(now.guard, time + GLANCE_MS);
  const current = withStatusResult({ ...now, guard }, done.statusResult, time);
  return { ...current, message, undoable, answered, notes, marked };
}
