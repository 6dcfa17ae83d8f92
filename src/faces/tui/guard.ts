import type { Key } from './keyboard';
import { type Guard, type State, type Step, say } from './state';

/** A key this soon after a row came up was pressed before the row could be seen. */
export const GLANCE_MS = 250;
/** A row that took another's place, or changed, must stand for this long. */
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

/** The key that was just pressed may well be pressed twice in a row. */
export function invitingAnother(guard: Guard): Guard {
  return { ...guard, last: { ...guard.last, invitesAnother: true } };
}

export function again({ name }: Key): string {
  return `press ${name === 'enter' ? 'Enter' : name} again`;
}

export function tooQuick(state: State, key: Key): Step {
  return { state: say(state, 'note', `Too quick, so nothing was done. Read this, then ${again(key)}.`) };
}

/**
 * Takes the step where the key was pressed once, by a finger. A key that may be the first repeat of a held one
 * waits to see whether more follow. The guard has seen the key already.
 */
export function ifDeliberate(state: State, key: Key, step: Step): Step {
  const { guard } = state;
  if (key.inBurst || guard.last.rhythm === 'repeat') return tooQuick(state, key);
  return guard.last.rhythm === 'unsure' ? { state: { ...state, guard: { ...guard, waiting: key } } } : step;
}

/** Takes the step only where the key can have been meant for the selected row as it now is. */
export function guarded(state: State, key: Key, step: Step): Step {
  if (!state.guard.isChanged)
    return key.at < state.guard.readyAt ? tooQuick(state, key) : ifDeliberate(state, key, step);
  const guard = { ...notBefore(state.guard, key.at + GLANCE_MS), isChanged: false };
  const why = `Nothing was done: this ask changed after it was shown. Read it, then ${again(key)}.`;
  return { state: say({ ...state, guard }, 'note', why) };
}
