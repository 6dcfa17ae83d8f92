import { useState } from 'preact/hooks';
import type { Outcome } from '../../../../domain/inbox/action';
import { type InboxView, WHOLE_INBOX } from '../../../../domain/inbox/sections';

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

/** Text that outlasts a reload and a change of view, until it is set to ''. */
export function useDraft(name: string): [text: string, setText: (text: string) => void] {
  const [, redraw] = useState({});
  const setText = (text: string): void => {
    store(`draft.${name}`, text);
    redraw({});
  };
  return [stored(`draft.${name}`), setText];
}

function parsed<T>(text: string): T | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** A draft of several fields. A change gets the draft as it is by then, with what was typed during a request. */
export function useJsonDraft<T>(
  name: string,
): [T | undefined, (change: (now: T | undefined) => T | undefined) => void] {
  const [text, setText] = useDraft(name);
  return [parsed(text), (change) => setText(JSON.stringify(change(parsed(stored(`draft.${name}`)))) ?? '')];
}

const kept = new Map<string, unknown>();

/** State that outlasts a change of view, so that a list is as it was left. A reload forgets it. */
export function useKept<T>(name: string, initial: T): [value: T, setValue: (value: T) => void] {
  const [, redraw] = useState({});
  const setValue = (value: T): void => {
    kept.set(name, value);
    redraw({});
  };
  return [kept.has(name) ? (kept.get(name) as T) : initial, setValue];
}

let redrawApp: (reason: object) => void = () => undefined;

/** For the root of the app, which then draws again when the view or a note is changed from outside its field. */
export function useRedraws(): void {
  redrawApp = useState({})[1];
}

let view = WHOLE_INBOX;

/** The headline and the order of Skip follow it too. */
export function currentView(): InboxView {
  return view;
}

export function changeView(change: Partial<InboxView>): void {
  view = { ...view, ...change };
  redrawApp({});
}

/** The name of the draft that has an item's unsent note. */
export function noteName(ref: string): string {
  return `note.${ref.slice(ref.indexOf(':') + 1)}`;
}

export function keepNotes(notes: Outcome['notes'] = {}): void {
  for (const [ref, note] of Object.entries(notes)) store(`draft.${noteName(ref)}`, note);
  redrawApp({});
}
