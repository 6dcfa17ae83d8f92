import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { History } from '../../../../app/history/history';
import type { HistoryEntry } from '../../../../domain/history/entries';
import { dialogPath, needPath } from '../../../../domain/notices/paths';
import type { Status } from '../../../../domain/sessions/roll-up';
import { accountOf, whenOf, whoseOf } from '../../../words/history';
import { projectsOf } from '../inbox/items';
import { useCardKeys } from '../inbox/move';
import { useKept } from '../kit/use-kept';
import { useResource } from '../kit/use-resource';
import { ErrorNotice, plain, type ViewProps } from '../parts';
import { type Filter, Filters, NO_FILTER } from './filters';
import { useMarkSeen, useNewDefaults } from './new-defaults';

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
