import type { Key } from './keyboard';
import { type Guard, hint, type State, type Step } from './state';

/** A key this soon after a row came up was pressed before the row could be seen. */
export const GLANCE_MS = 250;
/** How long keys are refused on a row that has changed or moved. */
export const NOTICE_MS = 1200;
/** The same key again this soon is a double tap, or is held down. */
const DOUBLE_TAP_MS = 400;
/** Keyboards start to repeat within this long, and then go on within `NEXT_REPEAT_MS`. */
const FIRST_REPEAT_MS = 700;
export const NEXT_REPEAT_MS = 200;

export function newGuard(now: number): Guard {
  const last = { name: '', at: 0, rhythm: 'single' } as const;
  return { readyAt: now, shiftedAt: new Map(), isChanged: false, last };
}

export function notBefore(guard: Guard, time: number): Guard {
  return { ...guard, readyAt: Math.max(guard.readyAt, time) };
}

/** A terminal does not say when a key goes up, so a held key is told by its rhythm. */
export function afterKey(guard: Guard, { name, at }: Key): Guard {
  const { last } = guard;
  const gap = name === last.name ? at - last.at : Number.POSITIVE_INFINITY;
  const isRepeat = gap < DOUBLE_TAP_MS && !last.invitesAnother;
  const rhythm = isRepeat ? 'repeat' : gap < FIRST_REPEAT_MS ? 'unsure' : 'single';
  return { ...guard, last: { name, at, rhythm }, waiting: undefined };
}

/** Lets the last key be pressed again at once without counting as a repeat. */
export function invitingAnother(guard: Guard): Guard {
  return { ...guard, last: { ...guard.last, invitesAnother: true } };
}

export function again({ name }: Key): string {
  return `press ${name === 'enter' ? 'Enter' : name} again`;
}

export function tooQuick(state: State, key: Key): Step {
  return hint(state, `Too quick, so nothing was done. Read this, then ${again(key)}.`);
}

/**
 * Takes the step only for a single, typed key press. A key that may be the first repeat of a held one
 * waits to see whether more follow. Call `afterKey` first.
 */
export function ifDeliberate(state: State, key: Key, step: Step): Step {
  const { guard } = state;
  if (key.inBurst || guard.last.rhythm === 'repeat') return tooQuick(state, key);
  return guard.last.rhythm === 'unsure' ? { state: { ...state, guard: { ...guard, waiting: key } } } : step;
}

/** Takes the step only if the person has had time to read the selected row. */
export function guarded(state: State, key: Key, step: Step): Step {
  if (!state.guard.isChanged)
    return key.at < state.guard.readyAt ? tooQuick(state, key) : ifDeliberate(state, key, step);
  const guard = { ...notBefore(state.guard, key.at + GLANCE_MS), isChanged: false };
  const why = `Nothing was done: this ask changed after it was shown. Read it, then ${again(key)}.`;
  return hint({ ...state, guard }, why);
}
