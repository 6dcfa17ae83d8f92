import type { JSX, RenderableProps } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useState } from 'preact/hooks';
import { asksIn, sectionsOf } from '../../../../domain/inbox/sections';
import { pathOf, sessionRef } from '../../../../domain/inbox/subject';
import { fleet } from '../fleet';
import { cards } from './input';
import { inboxView } from './memory';

const INBOX_PATH = '#/';
export const HISTORY_PATH = '#/history';

/** For each list, how far it was scrolled and where the person went from it. */
const left = new Map<string, { top: number; for: string }>();
/** The list that the open page was reached from. */
let lastList = INBOX_PATH;

function currentPath(): string {
  return location.hash || INBOX_PATH;
}

/** The parts of the address. A list comes back where it was left, and any other view starts at its top. */
export function useRoute(): string[] {
  const [path, setPath] = useState(currentPath);
  useEffect(() => {
    history.scrollRestoration = 'manual';
    addEventListener('hashchange', ({ oldURL }) => {
      if ((new URL(oldURL).hash || INBOX_PATH) === lastList) left.set(lastList, { top: scrollY, for: currentPath() });
      setPath(currentPath());
    });
    setPath(currentPath());
  }, []);
  useLayoutEffect(() => {
    if (path === INBOX_PATH || path === HISTORY_PATH) lastList = path;
    const place = left.get(path);
    scrollTo(0, place?.top ?? 0);
    const card = place && cards().find(({ hash }) => hash === place.for);
    card?.focus({ preventScroll: true });
  }, [path]);
  return path.slice(2).split('/');
}

/**
 * Where Skip leads from the page that is open: to the next item that waits, as the inbox lists them. Ask before an
 * action, which takes its item off the list. Where `about` names a session, its other dialogs are passed over.
 */
export function nextPath(about?: string): string {
  const { status } = fleet.get();
  const queue = asksIn(status ? sectionsOf(status, inboxView.get()) : []).filter(({ need }) => !need?.held);
  const rest = queue.slice(queue.findIndex((subject) => pathOf(subject) === location.hash) + 1);
  const next = rest.find(({ session }) => !session || sessionRef(session) !== about);
  return (next && pathOf(next)) ?? INBOX_PATH;
}

type FrameProps = RenderableProps<{ style: string; next?: string }>;

/** The page of one item, with the ways back to its list and on to the next. */
export function Frame({ style, next = 'Skip', children }: FrameProps): JSX.Element {
  // Each letter that is typed draws the page again, and a long inbox takes a while to order.
  const onward = useMemo(nextPath, [fleet.get().status]);
  return (
    <article class={style}>
      <div class="spread ways">
        <a href={lastList} aria-keyshortcuts="Escape q">
          ← {lastList === HISTORY_PATH ? 'History' : 'Inbox'}
        </a>
        <a href={onward} aria-keyshortcuts="j">
          {next} →
        </a>
      </div>
      {children}
    </article>
  );
}
