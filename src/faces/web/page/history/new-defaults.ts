import { useEffect } from 'preact/hooks';
import type { History } from '../../../../app/history/history';
import type { HistoryEntry } from '../../../../domain/history/entries';
import { needPath } from '../../../../domain/notices/paths';
import type { Status } from '../../../../domain/sessions/roll-up';
import { useKept } from '../kit/use-kept';
import { useResource } from '../kit/use-resource';
import { useWriter } from '../parts';
import type { Failure } from '../server';

const AT_ONCE = 500;

/** The defaults that were new during this visit. They stay once seen, so that no card moves under the eye. */
export function useNewDefaults({ defaulted }: Status): { entries: HistoryEntry[]; failure: Failure | undefined } {
  const [entries, setEntries] = useKept<HistoryEntry[]>('new defaults', []);
  const missing = defaulted.find(({ id }) => !entries.some((entry) => entry.id === id));
  const { value, failure } = useResource<History>(`history?newDefaults=true&peek=true&limit=${AT_ONCE}`, missing?.id);
  useEffect(() => {
    const fresh = value?.entries.filter(({ id }) => !entries.some((entry) => entry.id === id)) ?? [];
    if (fresh.length > 0) setEntries([...entries, ...fresh]);
  }, [value]);
  // Opening a need does not end the visit, but that need may come back with another ruling.
  useEffect(() => {
    const leave = (): void =>
      setEntries(
        location.hash.startsWith(needPath('')) ? entries.filter(({ id }) => needPath(id) !== location.hash) : [],
      );
    addEventListener('hashchange', leave);
    return () => removeEventListener('hashchange', leave);
  }, [entries]);
  return { entries, failure };
}

/** A default is seen once most of its card has been on the screen, clear of the tabs. */
export function useMarkSeen(canWrite: boolean, ...changes: unknown[]): Failure | undefined {
  const { write, failure } = useWriter();
  useEffect(() => {
    if (!canWrite) return;
    const mark = (observed: IntersectionObserverEntry[]): void => {
      const cards = observed.filter(({ intersectionRatio }) => intersectionRatio >= 0.6).map(({ target }) => target);
      if (cards.length === 0 || document.hidden) return;
      for (const card of cards) observer.unobserve(card);
      write('history/seen', { ids: cards.map((card) => card.getAttribute('data-unseen')).filter(Boolean) });
    };
    const observer = new IntersectionObserver(mark, { threshold: 0.6, rootMargin: '0px 0px -60px' });
    for (const card of document.querySelectorAll('[data-unseen]')) observer.observe(card);
    return () => observer.disconnect();
  }, [canWrite, ...changes]);
  return failure;
}
