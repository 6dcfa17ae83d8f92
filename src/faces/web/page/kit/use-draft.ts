import { useState } from 'preact/hooks';
import { store, stored } from './storage';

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
