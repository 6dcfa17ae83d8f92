import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { History } from '../../../../app/history/history';
import { ENTRY_STATUSES, type HistoryEntry } from '../../../../domain/history/entries';
import { projectsOf } from '../../../../domain/inbox/sections';
import { dialogPath, needPath } from '../../../../domain/notices/paths';
import type { Status } from '../../../../domain/sessions/roll-up';
import { accountOf, whenOf, whoseOf } from '../../../../domain/words/history';
import { Fold, SearchField } from '../inbox/tools';
import { ErrorNotice, plain, type ViewProps } from '../kit/controls';
import { useCardKeys } from '../kit/input';
import { useKept } from '../kit/memory';
import { type Failure, useResource, useWriter } from '../server';

export const NO_FILTER = { search: '', project: '', host: '', status: '', since: '' };
export type Filter = typeof NO_FILTER;

const SPANS = { '': 'Any time', '1d': 'The last day', '7d': 'The last week', '30d': 'The last 30 days' };
const OUTCOMES = { '': 'Any', ...Object.fromEntries(ENTRY_STATUSES.map((status) => [status, status])) };

interface Props {
  filter: Filter;
  setFilter(filter: Filter): void;
  /** Names to suggest. An older entry may have another, so any can be typed. */
  known: Record<'project' | 'host', string[]>;
}

export function Filters({ filter, setFilter, known }: Props): JSX.Element {
  const bound = (
    name: keyof Filter,
  ): { value: string; onInput(event: { currentTarget: { value: string } }): void } => ({
    value: filter[name],
    onInput: ({ currentTarget }) => setFilter({ ...filter, [name]: currentTarget.value }),
  });
  const typed = (label: string, name: 'project' | 'host'): JSX.Element => (
    <label>
      {label}
      <input list={`known-${name}`} autocapitalize="off" {...bound(name)} />
      <datalist id={`known-${name}`}>
        {[...new Set(known[name])].map((each) => (
          <option key={each} value={plain(each)} />
        ))}
      </datalist>
    </label>
  );
  const picked = (label: string, name: keyof Filter, options: Record<string, string>): JSX.Element => (
    <label>
      {label}
      <select {...bound(name)}>
        {Object.entries(options).map(([value, words]) => (
          <option key={value} value={value}>
            {words}
          </option>
        ))}
      </select>
    </label>
  );
  const { search, ...rest } = filter;
  const inUse = Object.values(rest).filter(Boolean);
  return (
    <div>
      <SearchField value={search} change={(value) => setFilter({ ...filter, search: value })} />
      <Fold name="history filters" summary={inUse.length > 0 ? `Filters: ${inUse.join(', ')}` : 'Filters'}>
        <div class="filters">
          {typed('Project', 'project')}
          {typed('Host', 'host')}
          {picked('Outcome', 'status', OUTCOMES)}
          {picked('When', 'since', SPANS)}
        </div>
      </Fold>
    </div>
  );
}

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
      write('history.seen', { ids: cards.map((card) => card.getAttribute('data-unseen')).filter(Boolean) });
    };
    const observer = new IntersectionObserver(mark, { threshold: 0.6, rootMargin: '0px 0px -60px' });
    for (const card of document.querySelectorAll('[data-unseen]')) observer.observe(card);
    return () => observer.disconnect();
  }, [canWrite, ...changes]);
  return failure;
}

const PAGE = 50;
const TYPING_MS = 250;

function EntryCard({ entry, isUnseen }: { entry: HistoryEntry; isUnseen: boolean }): JSX.Element {
  const { id, type, title, note } = entry;
  const href = { need: needPath(id), dialog: dialogPath(id), reply: undefined }[type];
  const Card = href ? 'a' : 'div';
  return (
    <li data-unseen={isUnseen ? id : undefined}>
      <Card class="card" href={href} data-entry={id}>
        <strong>{plain(title)}</strong>
        <span>{plain(accountOf(entry))}</span>
        {note && <span class={href ? 'clamp' : 'value muted'}>{plain(note)}</span>}
        <small>
          {plain(whoseOf(entry))} · {whenOf(entry)}
        </small>
      </Card>
    </li>
  );
}

function Gaps({ history: { unreadable, storeMissing } }: { history: History }): JSX.Element | null {
  if (unreadable.length === 0 && !storeMissing) return null;
  return (
    <div class="notice danger">
      <strong>{storeMissing ? 'The store is missing.' : 'This list may have gaps.'}</strong>
      {unreadable.map(({ file, problem }) => (
        <span key={file}>{plain(`${file} ${problem}`)}</span>
      ))}
    </div>
  );
}

/** It only peeks: a default far down the list has not been seen. */
function pathOf(filter: Filter, limit: number): string {
  const given = Object.entries(filter).flatMap(([name, value]) => (value.trim() ? [[name, value.trim()]] : []));
  return `history?${new URLSearchParams([...given, ['limit', String(limit)], ['peek', 'true']])}`;
}

function useOnceTyped(text: string): string {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(setSettled, TYPING_MS, text);
    return () => clearTimeout(timer);
  }, [text]);
  return settled;
}

export function HistoryPage({ status, canWrite }: ViewProps & { status: Status }): JSX.Element {
  const [filter, setFilter] = useKept('history filter', NO_FILTER);
  const [limit, setLimit] = useKept('history limit', PAGE);
  const { value, failure } = useResource<History>(useOnceTyped(pathOf(filter, limit)), status);
  // What was shown last stands in while the list loads, so that there is a place to scroll back to.
  const [last, setLast] = useKept<History | undefined>('history', undefined);
  useEffect(() => value && setLast(value), [value]);
  const history = value ?? last;
  const fresh = useNewDefaults(status);
  const isFiltered = Object.values(filter).some((each) => each.trim());
  const all = history?.entries ?? [];
  const isStillDefault = ({ id }: HistoryEntry): boolean =>
    !all.some((now) => now.id === id && now.status !== 'defaulted');
  const leading = isFiltered ? [] : fresh.entries.filter(isStillDefault);
  const rest = all.filter(({ id }) => !leading.some((entry) => entry.id === id));
  const notMarked = useMarkSeen(canWrite, history, fresh.entries, isFiltered);
  useCardKeys();
  const unseen = new Set(status.defaulted.map(({ id }) => id));
  const list = (title: string, entries: HistoryEntry[]): JSX.Element | false =>
    entries.length > 0 && (
      <section class="group">
        <h2>{title}</h2>
        <ul class="cards">
          {entries.map((entry) => (
            <EntryCard key={entry.id} entry={entry} isUnseen={unseen.has(entry.id)} />
          ))}
        </ul>
      </section>
    );
  const known = {
    project: [...projectsOf(status), ...all.flatMap(({ project }) => project ?? [])],
    host: [...status.hosts, ...all].map(({ host }) => host),
  };
  return (
    <div class="narrow history">
      <Filters filter={filter} setFilter={setFilter} known={known} />
      <ErrorNotice failure={failure ?? fresh.failure ?? notMarked} />
      {history && <Gaps history={history} />}
      {list('Took their default', leading)}
      {list('Newest first', rest)}
      {!failure && all.length === 0 && (
        <p class="muted when-current">
          {!history ? 'Looking…' : isFiltered ? 'Nothing matches.' : 'Nothing has been closed yet.'}
        </p>
      )}
      {history?.next && (
        <button type="button" class="wide" onClick={() => setLimit(limit * 2)}>
          Show older
        </button>
      )}
    </div>
  );
}
