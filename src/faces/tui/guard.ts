import { plural } from '../../domain/text/words';
import type { Key } from './keyboard';
import { type Guard, hint, type Seen, type Shown, type State, type Step } from './state';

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

export function linesUnseen(seen: Seen | undefined, ref: string): number {
  return seen?.ref === ref ? seen.of - seen.upTo : Number.POSITIVE_INFINITY;
}

/** A new layout, as after a zoom, starts the count again, unless all had been seen. */
export function seenAfter(seen: Seen | undefined, ref: string, { from, to, of }: Shown): Seen {
  if (seen && linesUnseen(seen, ref) === 0) return seen;
  const upTo = seen?.ref === ref && seen.of === of ? seen.upTo : 0;
  return { ref, of, upTo: from <= upTo ? Math.max(upTo, to) : upTo };
}

/** Turns a yes away while some of the selected row has not been on the screen, and scrolls back to what was skipped. */
export function notYetSeen(state: State): Step | undefined {
  const unseen = linesUnseen(state.seen, state.selected.ref);
  if (unseen <= 0) return undefined;
  const scroll = Math.min(state.scroll, state.seen?.upTo ?? 0);
  const what = Number.isFinite(unseen) ? plural(unseen, 'line') : 'its text';
  return hint({ ...state, scroll }, `Not allowed yet: ${what} still to be shown. Space shows more.`);
}
