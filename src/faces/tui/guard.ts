import type { Key } from './keyboard';
import type { Guard } from './state';

/** A key this soon after a row came up by the person's own doing was pressed before it could be seen. */
export const GLANCE_MS = 250;
/** A row that came up unasked must stand for this long. */
export const NOTICE_MS = 1200;
/** Keyboards start to repeat after 250 to 660 ms, and then repeat within 200 ms. */
const FIRST_REPEAT_MS = 700;
const NEXT_REPEAT_MS = 200;

export function newGuard(now: number): Guard {
  const last = { name: '', until: 0, isRepeat: false };
  return { readyAt: now + GLANCE_MS, shiftedAt: Number.NEGATIVE_INFINITY, isChanged: false, last };
}

export function notBefore(guard: Guard, time: number): Guard {
  return { ...guard, readyAt: Math.max(guard.readyAt, time) };
}

/** A terminal does not say when a key goes up, so a held key is told by its rhythm. */
export function afterKey(guard: Guard, { name, at }: Key): Guard {
  const isRepeat = name === guard.last.name && at < guard.last.until;
  const until = isRepeat ? Math.max(guard.last.until, at + NEXT_REPEAT_MS) : at + FIRST_REPEAT_MS;
  return { ...guard, last: { name, until, isRepeat } };
}

/** Pressed once, by a finger. */
export function isDeliberate({ last }: Guard, key: Key): boolean {
  return !key.inBurst && !last.isRepeat;
}

/** Whether a key may change the selected row. `guard` has seen the key already. */
export function mayAct(guard: Guard, key: Key): boolean {
  return isDeliberate(guard, key) && !guard.isChanged && key.at >= guard.readyAt;
}
