import type { JSX, RenderableProps } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useState } from 'preact/hooks';
import {
  isToLookAt,
  nextOf,
  nextToLookAt,
  passOf,
  sectionsOf,
  subjectsIn,
  WHOLE_INBOX,
} from '../../../../domain/inbox/sections';
import { pathOf, type Subject, sessionRef } from '../../../../domain/inbox/subject';
import { dialogPath, sessionPath } from '../../../../domain/notices/paths';
import { isOwnAsk } from '../../../../domain/sessions/rows';
import { fleet } from '../fleet';
import { cards } from './input';
import { inboxView } from './memory';

export const INBOX_PATH = '#/';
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

/** The items that were skipped or dealt with. Once nothing else is left, they all come up again. */
const passed = new Set<string>();

function isOpen(subject: Subject): boolean {
  return (
    pathOf(subject) === location.hash ||
    subject.same?.some(({ dialog }) => dialogPath(dialog.id) === location.hash) === true
  );
}

/** Where Skip leads from the page that is open. Where `about` names a session, its other dialogs are passed over. */
export function nextPath(about?: string): string {
  const { status } = fleet.get();
  const isPassed = (each: Subject): boolean =>
    isOpen(each) || passed.has(passOf(each)) || (each.session !== undefined && sessionRef(each.session) === about);
  const isAmongTheRest = status?.sessions.some((row) => !isOwnAsk(row) && sessionPath(row) === location.hash);
  const next =
    status &&
    (nextOf(status, inboxView.get(), isPassed) ?? (isAmongTheRest && nextToLookAt(status, inboxView.get(), isPassed)));
  return (next && pathOf(next)) || INBOX_PATH;
}

/** Call it before an action, which takes the item off the list. What it gives is called on leaving for `next`. */
export function passOpenItem(): (next: string) => void {
  const { status } = fleet.get();
  const item =
    status &&
    subjectsIn(
      sectionsOf(status, { ...WHOLE_INBOX, apart: inboxView.get().apart }).filter(
        (each) => each.type === 'asks' || isToLookAt(each),
      ),
    ).find(isOpen);
  return (next) => (next === INBOX_PATH ? passed.clear() : item && passed.add(passOf(item)));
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
        <a href={onward} aria-keyshortcuts="j" onClick={() => passOpenItem()(onward)}>
          {next} →
        </a>
      </div>
      {children}
    </article>
  );
}
