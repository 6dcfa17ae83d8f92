import type { JSX, RenderableProps } from 'preact';
import { by } from '../../../../domain/order';
import { projectKey } from '../../../../domain/projects';
import type { Status } from '../../../../domain/sessions/roll-up';
import { useKept } from '../kit/use-kept';
import { plain } from '../parts';
import { projectsOf } from './items';
import { focusCard } from './move';
import { changeView, type InboxView } from './view';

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
