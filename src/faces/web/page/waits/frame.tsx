import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { dialogPath } from '../../../../domain/notices/paths';
import type { DialogRow } from '../../../../domain/sessions/dialogs';
import type { Status } from '../../../../domain/sessions/roll-up';
import type { SessionRow } from '../../../../domain/sessions/rows';
import { withBranch } from '../../../words/needs';
import { nextPath } from '../kit/queue';
import { listName, listPath } from '../kit/route';
import { plain, type ViewProps } from '../parts';

export type WaitProps = ViewProps & { status: Status };

export function Frame({ status, children }: { status: Status; children: ComponentChildren }): JSX.Element {
  return (
    <article class="wait narrow">
      <div class="spread ways">
        <a href={listPath()} aria-keyshortcuts="Escape q">
          ← {listName()}
        </a>
        <a href={nextPath(status)} aria-keyshortcuts="j">
          Skip →
        </a>
      </div>
      {children}
    </article>
  );
}

export function Title({ text }: { text: string }): JSX.Element {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => heading.current?.focus({ preventScroll: true }), []);
  return (
    <h2 ref={heading} tabIndex={-1}>
      {plain(text)}
    </h2>
  );
}

export function whoOf({ agent, host, project, branch }: SessionRow): string {
  return plain(`${withBranch(project, branch)} · ${agent} on ${host}`);
}

export function paneWords({ host, loc }: SessionRow): string {
  return plain(loc ? `Answer it in its pane: ${loc} on ${host}.` : `Answer it in its own terminal on ${host}.`);
}

/** A stored reason names the command where the page has a switch. One that only a terminal can run is set as code. */
export function inPageWords(text: string): ComponentChildren {
  const parts = plain(text.replace('after `needs away on`', 'while you are away (see Settings)')).split(
    /`(needs [^`]+)`/,
  );
  return parts.map((part, at) => (at % 2 === 0 ? part : <code key={at}>{part}</code>));
}

/**
 * Call it before a write, which takes the item out of the queue. What it gives goes on, unless the person has left.
 * With `past`, the other dialogs of that session are passed over too.
 */
export function wayOn(status: Status, past?: SessionRow): () => void {
  const from = location.hash;
  const isShown = ({ id }: DialogRow): boolean => id !== null && dialogPath(id) === from;
  const sessions = status.sessions.map((row) =>
    row === past ? { ...row, dialogs: row.dialogs.filter(isShown) } : row,
  );
  const next = nextPath({ ...status, sessions });
  return () => {
    if (location.hash === from) location.hash = next;
  };
}
