import type { JSX } from 'preact';

const KEYS = [
  ['j k, g G', 'Move by a card, or to either end'],
  ['Enter, Esc', 'Open the card; go back'],
  ['/', 'Search'],
  ['P', 'Pick a project, or group by project'],
  ['v, R', 'Mark an ask; take the recommendations of those marked'],
  ['u', 'Undo'],
  ['H', 'Open or close the history'],
  ["An option's key", 'Answer the ask that is open'],
];

/** Shown only where there is a mouse, and so most likely a keyboard. */
export function KeyHelp(): JSX.Element {
  return (
    <details
      class="list-fold key-help"
      onToggle={({ currentTarget }) => currentTarget.open && currentTarget.scrollIntoView({ block: 'nearest' })}
    >
      <summary aria-keyshortcuts="?">Keys</summary>
      <dl>{KEYS.flatMap(([keys, does]) => [<dt key={keys}>{keys}</dt>, <dd key={does}>{does}</dd>])}</dl>
    </details>
  );
}
