import type { JSX } from 'preact';
import { useJsonDraft } from '../kit/use-draft';
import { ErrorNotice, plain } from '../parts';
import type { Row } from './line-card';
import { useChange } from './use-change';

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
