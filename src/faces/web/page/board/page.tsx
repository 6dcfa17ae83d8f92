import { Fragment, type JSX } from 'preact';
import type { Status } from '../../../../domain/sessions/roll-up';
import { ConfirmButton, ErrorNotice, plain, type ViewProps } from '../kit/controls';
import { sayDone } from '../kit/done-bar';
import { useJsonDraft } from '../kit/memory';
import { useWriter } from '../server';
import { LineCard, type LineDraft, type Row, useChange } from './line-card';

const BLANK = { key: '', value: '', board: 'main', startsBoard: false };

export function NewLine({ rows, canWrite }: { rows: Row[]; canWrite: boolean }): JSX.Element | null {
  const { change, isBusy, failure } = useChange();
  const [line = BLANK, setLine] = useJsonDraft<typeof BLANK>('board-line');
  const { key, value, board, startsBoard } = line;
  if (!canWrite && key === '' && value === '') return null;
  const boards = [...new Set(['main', ...rows.map((row) => row.board)])];
  const hasVanished = !startsBoard && !boards.includes(board);
  const isTaken = rows.some((row) => row.board === board.trim() && row.key === key.trim());
  const set = (fields: Partial<typeof BLANK>): void => setLine(() => ({ ...line, ...fields }));
  const add = async (event: Event): Promise<void> => {
    event.preventDefault();
    if (!(await change({ action: 'put', ifRevision: 0, board, key, value }, `Added ${key} to ${board}.`))) return;
    // A field that was typed in meanwhile stays.
    setLine((now = BLANK) => ({
      key: now.key === key ? '' : now.key,
      value: now.value === value ? '' : now.value,
      board: now.board.trim(),
      startsBoard: now.startsBoard && now.board !== board,
    }));
  };
  const field = (name: 'key' | 'value' | 'board') => ({
    value: line[name],
    onInput: (event: Event) => set({ [name]: (event.currentTarget as HTMLInputElement).value }),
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
      <label>
        On the board
        <select
          value={startsBoard ? '' : board}
          onChange={({ currentTarget: { value: picked } }) => set({ board: picked, startsBoard: picked === '' })}
        >
          {boards.map((name) => (
            <option key={name} value={name}>
              {plain(name)}
            </option>
          ))}
          {hasVanished && <option value={board}>{plain(board)} (gone)</option>}
          <option value="">A new board…</option>
        </select>
      </label>
      {startsBoard && (
        <label>
          The new board's name <input required autocapitalize="off" {...field('board')} />
        </label>
      )}
      {hasVanished && key + value !== '' && (
        <p class="notice">
          The board “{plain(board)}” is gone, as it has no lines left. Pick another, or start a new one.
        </p>
      )}
      {isTaken && !isBusy && <small>That key is on the board already. Edit its line instead.</small>}
      <div class="actions">
        <button type="submit" class="primary" disabled={!canWrite || isBusy || isTaken || hasVanished}>
          Add the line
        </button>
      </div>
      <ErrorNotice failure={failure} />
    </form>
  );
}

function idOf({ board, key }: LineDraft): string {
  return `${board}\n${key}`;
}

function DamagedLine({ file, problem, canWrite }: Status['unreadable'][number] & { canWrite: boolean }): JSX.Element {
  const { write, isBusy, failure } = useWriter();
  const setAside = async (): Promise<void> => {
    if (await write('board.setAside', { file })) sayDone({ text: 'Set the damaged line aside.' });
  };
  return (
    <>
      <div class="notice danger">
        <strong>A line cannot be read, and is missing below.</strong>
        <span>{plain(`${file}: ${problem}`)}</span>
        <span>
          Mend that file in the store, or set it aside to write the line anew. It is then kept in the store's conflicts
          folder.
        </span>
        <div class="actions">
          <ConfirmButton
            label="Set it aside"
            warning="Really set it aside"
            disabled={!canWrite || isBusy}
            act={setAside}
          />
        </div>
      </div>
      <ErrorNotice failure={failure} />
    </>
  );
}

export function BoardPage({ status, ...shared }: ViewProps & { status: Status }): JSX.Element {
  // The drafts are kept together, so that one whose line has gone is still found and shown.
  const [saved = [], setDrafts] = useJsonDraft<LineDraft[]>('board');
  const rows = new Map(status.board.map((row) => [idOf(row), row]));
  const blanks = status.board.map(({ board, key }): LineDraft => ({ board, key }));
  const lines = [...new Map([...blanks, ...saved].map((draft) => [idOf(draft), draft])).values()];
  const boards = [...new Set(lines.map(({ board }) => board))].sort(
    (a, b) => Number(b === 'main') - Number(a === 'main'),
  );
  const redraft = ({ board, key }: LineDraft, change: (now: LineDraft) => Partial<LineDraft>): void =>
    setDrafts((all = []) => {
      const now = all.find((each) => each.board === board && each.key === key) ?? { board, key };
      const next = [...all.filter((each) => each !== now), { ...now, ...change(now) }];
      return next.filter(({ entry, edit }) => entry || edit);
    });
  return (
    <section class="narrow">
      <h2>Board</h2>
      <p class="muted">Lines that you and the agents both read and write, without stopping a turn.</p>
      {status.unreadable
        .filter(({ file }) => file.startsWith('board/'))
        .map((damaged) => (
          <DamagedLine key={damaged.file} {...damaged} canWrite={shared.canWrite} />
        ))}
      {boards.map((name) => (
        <Fragment key={name}>
          {(boards.length > 1 || name !== 'main') && <h3>{plain(name)}</h3>}
          <ul class="cards">
            {lines
              .filter(({ board }) => board === name)
              .map((draft) => (
                <LineCard
                  key={draft.key}
                  row={rows.get(idOf(draft))}
                  draft={draft}
                  onDraft={(change) => redraft(draft, change)}
                  {...shared}
                />
              ))}
          </ul>
        </Fragment>
      ))}
      <NewLine rows={status.board} canWrite={shared.canWrite} />
    </section>
  );
}
