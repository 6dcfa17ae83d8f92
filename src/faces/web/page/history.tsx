import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import type { History } from '../../../app/history/history';
import { ENTRY_STATUSES, type HistoryEntry } from '../../../domain/history/entries';
import { projectsOf } from '../../../domain/inbox/sections';
import { dialogPath, needPath } from '../../../domain/notices/paths';
import type { Status } from '../../../domain/sessions/roll-up';
import { accountOf, leftInFilesWords, whenOf, whoseOf } from '../../../domain/words/history';
import { cannotWrite } from './fleet';
import { type Bound, Button, bound, ErrorNotice, Fold, Notice, option, plain, SearchField } from './kit/controls';
import { withCommands } from './kit/item';
import { kept, update } from './kit/memory';
import { type Failure, useOnceTyped, useResource, useWriter } from './server';

const NO_FILTER = { search: '', project: '', host: '', status: '', since: '' };
type Filter = typeof NO_FILTER;
const PAGE = 50;

const filter = kept('history filter', NO_FILTER);
const limit = kept('history limit', PAGE);
/** What was shown last stands in while the list loads, so that there is a place to scroll back to. */
const lastShown = kept<History | undefined>('history', undefined);

const SPANS = { '': 'Any time', '1d': 'The last day', '7d': 'The last week', '30d': 'The last 30 days' };
const OUTCOMES = { '': 'Any', ...Object.fromEntries(ENTRY_STATUSES.map((status) => [status, status])) };

/** `known` has names to suggest. An older entry may have another, so any can be typed. */
function Filters({ known }: { known: Record<'project' | 'host', string[]> }): JSX.Element {
  const field = (name: keyof Filter): Bound => bound(filter.get()[name], (value) => update(filter, { [name]: value }));
  const typed = (label: string, name: 'project' | 'host'): JSX.Element => (
    <label>
      {label}
      <input list={`known-${name}`} autocapitalize="off" {...field(name)} />
      <datalist id={`known-${name}`}>{[...new Set(known[name])].map((each) => option(plain(each)))}</datalist>
    </label>
  );
  const picked = (label: string, name: keyof Filter, options: Record<string, string>): JSX.Element => (
    <label>
      {label}
      <select {...field(name)}>{Object.entries(options).map((each) => option(...each))}</select>
    </label>
  );
  const { search, ...rest } = filter.get();
  const inUse = Object.values(rest).filter(Boolean);
  return (
    <div>
      <SearchField {...field('search')} />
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
const newDefaults = kept<HistoryEntry[]>('new defaults', []);

function useNewDefaults({ defaulted }: Status): Failure | undefined {
  const isNew = ({ id }: { id: string }): boolean => !newDefaults.get().some((entry) => entry.id === id);
  const path = `history?newDefaults=true&peek=true&limit=${AT_ONCE}`;
  const { value, failure } = useResource<History>(path, defaulted.find(isNew)?.id);
  useEffect(() => {
    const fresh = value?.entries.filter(isNew) ?? [];
    if (fresh.length > 0) newDefaults.set([...newDefaults.get(), ...fresh]);
  }, [value]);
  // Opening a need does not end the visit, but that need may come back with another ruling.
  const stays = ({ id }: HistoryEntry): boolean =>
    location.hash.startsWith(needPath('')) && needPath(id) !== location.hash;
  const leave = (): void => newDefaults.set(newDefaults.get().filter(stays));
  useEffect(() => leave, []);
  return failure;
}

/** A default is seen once most of its card has been on the screen, clear of the tabs. */
function useMarkSeen(...changes: unknown[]): Failure | undefined {
  const { write, failure } = useWriter();
  useEffect(() => {
    if (cannotWrite()) return;
    const mark = (observed: IntersectionObserverEntry[]): void => {
      const cards = observed.filter(({ intersectionRatio }) => intersectionRatio >= 0.6).map(({ target }) => target);
      if (cards.length === 0 || document.hidden) return;
      for (const card of cards) observer.unobserve(card);
      write('history.seen', { ids: cards.map((card) => card.getAttribute('data-unseen')).filter(Boolean) });
    };
    const observer = new IntersectionObserver(mark, { threshold: 0.6, rootMargin: '0px 0px -60px' });
    for (const card of document.querySelectorAll('[data-unseen]')) observer.observe(card);
    return () => observer.disconnect();
  }, [cannotWrite(), ...changes]);
  return failure;
}

function EntryCard({ entry, isUnseen }: { entry: HistoryEntry; isUnseen: boolean }): JSX.Element {
  const { id, type, title, note } = entry;
  const href = { need: needPath(id), dialog: dialogPath(id), reply: undefined }[type];
  const Card = href ? 'a' : 'div';
  return (
    <li data-unseen={isUnseen ? id : undefined}>
      <Card class="card" href={href} data-entry={id}>
        <strong>{plain(title)}</strong>
        <span>{plain(accountOf(entry, 'person'))}</span>
        {entry.leftInFiles && <span class="minus">{withCommands(leftInFilesWords(entry) ?? '')}</span>}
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
  const heading = storeMissing ? 'The store is missing.' : 'This list may have gaps.';
  return <Notice tone="danger" heading={heading} text={unreadable.map(({ file, problem }) => `${file} ${problem}`)} />;
}

/** It only peeks: a default far down the list has not been seen. */
function query(): string {
  const given = Object.entries(filter.get()).flatMap(([name, value]) => (value.trim() ? [[name, value.trim()]] : []));
  return `history?${new URLSearchParams([...given, ['limit', String(limit.get())], ['peek', 'true']])}`;
}

export function HistoryPage({ status }: { status: Status }): JSX.Element {
  const { value, failure } = useResource<History>(useOnceTyped(query()), status);
  useEffect(() => value && lastShown.set(value), [value]);
  const history = value ?? lastShown.get();
  const notFetched = useNewDefaults(status);
  const isFiltered = Object.values(filter.get()).some((each) => each.trim());
  const all = history?.entries ?? [];
  const isStillDefault = ({ id }: HistoryEntry): boolean =>
    !all.some((now) => now.id === id && now.status !== 'defaulted');
  const leading = isFiltered ? [] : newDefaults.get().filter(isStillDefault);
  const rest = all.filter(({ id }) => !leading.some((entry) => entry.id === id));
  const notMarked = useMarkSeen(history, newDefaults.get(), isFiltered);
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
      <Filters known={known} />
      <ErrorNotice failure={failure ?? notFetched ?? notMarked} />
      {history && <Gaps history={history} />}
      {list('Took their default', leading)}
      {list('Newest first', rest)}
      {!failure && all.length === 0 && (
        <p class="muted when-current">
          {!history ? 'Looking…' : isFiltered ? 'Nothing matches.' : 'Nothing has been closed yet.'}
        </p>
      )}
      {history?.next && <Button label="Show older" tone="wide" act={() => limit.set(limit.get() * 2)} />}
    </div>
  );
}
