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
