import { useState } from 'preact/hooks';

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
