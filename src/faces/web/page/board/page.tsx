import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { mayWrite } from '../../../../domain/board/line';
import type { Status } from '../../../../domain/sessions/roll-up';
import { ageOf } from '../../../words/needs';
import { ConfirmButton, ErrorNotice, plain, Tag, useWriter, type ViewProps } from '../parts';

type Row = Status['board'][number];

function LineCard({ row, now, canWrite }: ViewProps & { row: Row }): JSX.Element {
  const { board, key, value, about, whose, by, at, revision } = row;
  const [draft, setDraft] = useState<{ value: string; base: string }>();
  const [entry, setEntry] = useState('');
  const { write, isBusy, failure } = useWriter();
  const act = (action: string, more: object = {}): Promise<unknown> => write('board', { action, board, key, ...more });
  const push = async (event: Event): Promise<void> => {
    event.preventDefault();
    if (await act('push', { value: entry })) setEntry('');
  };
  const editor = draft && (
    <>
      <textarea
        aria-label={`The value of ${key}`}
        rows={4}
        value={draft.value}
        onInput={(event) => setDraft({ ...draft, value: event.currentTarget.value })}
      />
      {draft.base !== value && (
        <p class="notice">
          The line has changed since you began. Saving keeps new entries, and leaves out those that were taken.
        </p>
      )}
      <div class="actions">
        <button type="button" onClick={() => setDraft(undefined)}>
          Cancel
        </button>
        <button
          type="button"
          class="primary"
          disabled={isBusy}
          onClick={async () => (await act('put', draft)) && setDraft(undefined)}
        >
          Save
        </button>
      </div>
    </>
  );
  const tools = (
    <form class="actions" onSubmit={push}>
      <input
        aria-label={`An entry to append to ${key}`}
        placeholder="Append an entry"
        enterkeyhint="send"
        value={entry}
        onInput={(event) => setEntry(event.currentTarget.value)}
      />
      {entry.trim() !== '' && (
        <button type="submit" disabled={isBusy}>
          Append
        </button>
      )}
      <button type="button" onClick={() => setDraft({ value, base: value })}>
        Edit
      </button>
      <ConfirmButton label="Drop" warning="Really drop" act={() => act('drop', { ifRevision: revision })} />
    </form>
  );
  return (
    <li class="card" data-key={key}>
      <span class="spread">
        <strong>{plain(key)}</strong>
        <span class="tags">
          {board !== 'main' && <Tag tone="outline">{plain(board)}</Tag>}
          {whose !== 'both' && <Tag>{whose === 'flow' ? "the flow's line" : 'yours alone'}</Tag>}
          <small>
            {ageOf(at, now)} ago by the {by}
          </small>
        </span>
      </span>
      {about && <small>{plain(about)}</small>}
      {(!draft || draft.base !== value) && <p class={value ? 'value' : 'muted'}>{value ? plain(value) : 'Empty.'}</p>}
      {canWrite && mayWrite(whose, 'user') && (editor ?? tools)}
      <ErrorNotice failure={failure} />
    </li>
  );
}

function NewLine({ rows }: { rows: Row[] }): JSX.Element {
  const { write, isBusy, failure } = useWriter();
  const [line, setLine] = useState({ key: '', value: '', board: 'main' });
  const boards = [...new Set(['main', ...rows.map(({ board }) => board)])];
  const isTaken = rows.some(({ board, key }) => board === line.board && key === line.key.trim());
  const add = async (event: Event): Promise<void> => {
    event.preventDefault();
    if (await write('board', { action: 'put', ifRevision: 0, ...line })) setLine({ ...line, key: '', value: '' });
  };
  const field = (name: keyof typeof line) => ({
    value: line[name],
    onInput: (event: Event) => setLine({ ...line, [name]: (event.currentTarget as HTMLInputElement).value }),
  });
  return (
    <form class="card" onSubmit={add}>
      <strong>A new line</strong>
      <label>
        Key <input required autocapitalize="off" placeholder="todo" {...field('key')} />
      </label>
      <label>
        Value <textarea rows={2} {...field('value')} />
      </label>
      {boards.length > 1 && (
        <label>
          Board
          <select {...field('board')}>
            {boards.map((board) => (
              <option key={board} value={board}>
                {plain(board)}
              </option>
            ))}
          </select>
        </label>
      )}
      {isTaken && !isBusy && <small>That key is on the board already. Edit its line instead.</small>}
      <ErrorNotice failure={failure} />
      <div class="actions">
        <button type="submit" class="primary" disabled={isBusy || isTaken}>
          Add the line
        </button>
      </div>
    </form>
  );
}

export function BoardPage({ status: { board }, ...shared }: ViewProps & { status: Status }): JSX.Element {
  return (
    <section class="narrow">
      <h2>Board</h2>
      <p class="muted">Lines that you and the agents both read and write, without stopping a turn.</p>
      <ul class="cards">
        {board.map((row) => (
          <LineCard key={`${row.board} ${row.key}`} row={row} {...shared} />
        ))}
      </ul>
      {shared.canWrite && <NewLine rows={board} />}
    </section>
  );
}
