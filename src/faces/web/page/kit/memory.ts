import { useState } from 'preact/hooks';
import { orNothing } from '../../../../domain/errors';
import type { Draft, Undo } from '../../../../domain/inbox/action';
import { WHOLE_INBOX } from '../../../../domain/inbox/sections';

// A browser may refuse storage, or have none left. A value then lasts as long as the tab.
const inTab = new Map<string, string>();

export function stored(key: string): string {
  try {
    return inTab.get(key) ?? localStorage.getItem(`needs.${key}`) ?? '';
  } catch {
    return '';
  }
}

/** An empty value removes the key. */
export function store(key: string, value: string): void {
  try {
    if (value === '') localStorage.removeItem(`needs.${key}`);
    else localStorage.setItem(`needs.${key}`, value);
    inTab.delete(key);
  } catch {
    inTab.set(key, value);
  }
}

let redrawApp: (reason: object) => void = () => undefined;

/** For the root of the app, which then draws again whenever something that is kept changes. */
export function useRedraws(): void {
  redrawApp = useState({})[1];
}

export function redraw(): void {
  redrawApp({});
}

/** State that outlasts a change of view. `get` gives it as it is by then, with what was typed during a request. */
export interface Kept<T> {
  get(): T;
  set(value: T): void;
}

const values = new Map<string, unknown>();

/** A reload forgets it. */
export function kept<T>(name: string, initial: T): Kept<T> {
  const set = (value: T): void => {
    values.set(name, value);
    redraw();
  };
  return { get: () => (values.get(name) as T) ?? initial, set };
}

/** Text that outlasts a reload too, until it is set to ''. */
export function draft(name: string): Kept<string> {
  const set = (text: string): void => {
    store(`draft.${name}`, text);
    redraw();
  };
  return { get: () => stored(`draft.${name}`), set };
}

/** A draft of several fields. Nothing is stored while it is `blank`. */
export function jsonDraft<T>(name: string, blank: T): Kept<T> {
  const text = draft(name);
  const get = (): T => {
    try {
      return JSON.parse(text.get());
    } catch {
      return blank;
    }
  };
  return { get, set: (value) => text.set(value === blank ? '' : JSON.stringify(value)) };
}

/** Sets some of the fields, and leaves the rest. */
export function update<T>(state: Kept<T>, fields: Partial<T>): void {
  state.set({ ...state.get(), ...fields });
}

/** An item's unsent note. */
export function noteOf(ref: string): Kept<string> {
  return draft(`note.${ref.slice(ref.indexOf(':') + 1)}`);
}

/** The part of an ask's diff that is ticked. It is kept as long as the note, which may speak of it. */
export function partDraftOf(ref: string): Kept<Draft['part']> {
  return jsonDraft<Draft['part']>(`part.${ref}`, undefined);
}

export function draftOf(ref: string): Draft {
  return { note: noteOf(ref).get(), part: partDraftOf(ref).get() };
}

/** `isOver` is given the rest of each name that starts with `prefix`. */
export function forgetDrafts(prefix: string, isOver: (rest: string) => boolean): void {
  const start = `needs.draft.${prefix}`;
  for (const key of orNothing(() => Object.keys(localStorage)) ?? [])
    if (key.startsWith(start) && isOver(key.slice(start.length))) localStorage.removeItem(key);
}

/** The headline and the order of Skip follow it too. */
export const inboxView = kept('view', WHOLE_INBOX);

export interface Done {
  text: string;
  /** It then stays until it is closed, or the person goes on. */
  isWarning?: boolean | undefined;
  undo?: Undo | undefined;
  /** What an error of the undo calls the thing. */
  subject?: string;
  /** Where to go once it is undone. */
  href?: string;
  onUndone?: (() => void) | undefined;
}

/** What the last tap did, as the bar at the top says it, with the view in which it is said. */
export const lastDone = kept<(Done & { view: string; at: number }) | undefined>('done', undefined);

export function sayDone(done: Done | undefined): void {
  lastDone.set(done && { ...done, view: location.hash, at: performance.now() });
}
