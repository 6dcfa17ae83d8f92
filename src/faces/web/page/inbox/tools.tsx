import type { JSX, RenderableProps } from 'preact';
import { type InboxView, projectsOf } from '../../../../domain/inbox/sections';
import { by } from '../../../../domain/order';
import { projectKey } from '../../../../domain/projects';
import type { Status } from '../../../../domain/sessions/roll-up';
import { plain } from '../kit/controls';
import { focusCard } from '../kit/input';
import { changeView, useKept } from '../kit/memory';

export function SearchField({ value, change }: { value: string; change(value: string): void }): JSX.Element {
  const toResults = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter' || event.isComposing) return;
    event.preventDefault();
    focusCard(0);
  };
  return (
    <input
      type="search"
      aria-label="Search"
      placeholder="Search"
      aria-keyshortcuts="/"
      value={value}
      onInput={({ currentTarget }) => change(currentTarget.value)}
      onKeyDown={toResults}
    />
  );
}

/** A `<details>` that is as it was left on coming back. */
export function Fold({ name, summary, children }: RenderableProps<{ name: string; summary: string }>): JSX.Element {
  const [isOpen, setOpen] = useKept(`open.${name}`, false);
  return (
    <details class="list-fold" open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{summary}</summary>
      {children}
    </details>
  );
}

/** One control for both, as a thumb has little room: all, all by project, or one project. */
export function ProjectPicker({ status, view }: { status: Status; view: InboxView }): JSX.Element | null {
  const others = projectsOf(status).filter((name) => projectKey(name) !== projectKey(view.project));
  const names = view.project ? [view.project, ...others] : others;
  if (names.length < 2 && !view.project && !view.isGrouped) return null;
  const pick = (value: string): void =>
    changeView({ isGrouped: value === 'grouped', project: value.startsWith('=') ? value.slice(1) : '' });
  return (
    <select
      aria-label="Projects"
      aria-keyshortcuts="P"
      value={view.project ? `=${view.project}` : view.isGrouped ? 'grouped' : 'all'}
      onChange={({ currentTarget }) => pick(currentTarget.value)}
    >
      <option value="all">All projects</option>
      <option value="grouped">By project</option>
      <optgroup label="Only">
        {names.sort(by(projectKey)).map((name) => (
          <option key={name} value={`=${name}`}>
            {plain(name)}
          </option>
        ))}
      </optgroup>
    </select>
  );
}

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
