import { Fragment, type JSX } from 'preact';
import { mayWrite } from '../../../domain/board/line';
import { undoBy } from '../../../domain/inbox/action';
import { lineRef } from '../../../domain/inbox/subject';
import type { Status } from '../../../domain/sessions/roll-up';
import { ageOf } from '../../../domain/words/needs';
import { cannotWrite } from './fleet';
import { type Bound, Button, bound, ErrorNotice, Notice, option, plain, Tag } from './kit/controls';
import { jsonDraft, type Kept, sayDone, update } from './kit/memory';
import { Linked } from './kit/text';
import { useWriter, type Writer } from './server';

/** `change` says `done` with an Undo, and gives whether it went through. */
function useChange(): Writer & { change(request: object, done: string): Promise<boolean> } {
  const writer = useWriter();
  const change = async (request: object, done: string): Promise<boolean> => {
    const input = await writer.write<object>('board.change', request);
    if (input) sayDone({ text: done, undo: undoBy({ operation: 'board.undo', input }) });
    return input !== undefined;
  };
  return { ...writer, change };
}

type Row = Status['board'][number];
type Edit = { value: string; base: string };

/** What has been typed for one line, and not yet sent. */
interface LineDraft {
  board: string;
  key: string;
  entry?: string;
  edit?: Edit;
}

/** They are kept together, so that one whose line has gone is still found and shown. */
const drafts = jsonDraft<LineDraft[]>('board', []);

function draftOf({ board, key }: LineDraft): Kept<LineDraft> {
  const isOwn = (each: LineDraft): boolean => each.board === board && each.key === key;
  const set = (next: LineDraft): void => {
    const others = drafts.get().filter((each) => !isOwn(each));
    drafts.set(next.entry || next.edit ? [...others, next] : others);
  };
  return { get: () => drafts.get().find(isOwn) ?? { board, key }, set };
}

interface LineProps {
  /** Missing where the line has gone from under a draft. */
  row: Row | undefined;
  line: LineDraft;
}

function Editor({ row, line, edit, isLocked }: LineProps & { edit: Edit; isLocked: boolean }): JSX.Element {
  const { board, key } = line;
  const { change, isBusy, failure } = useChange();
  const setEdit = (next?: Edit): void => update(draftOf(line), { edit: next });
  const save = async (): Promise<void> => {
    const request = row ? edit : { value: edit.value, ifRevision: 0 };
    if (!(await change({ action: 'put', board, key, ...request }, `Saved ${key}.`))) return;
    const now = draftOf(line).get().edit;
    setEdit(now && now.value !== edit.value ? { ...now, base: edit.value } : undefined);
  };
  const drop = async (): Promise<void> => {
    if (await change({ action: 'drop', board, key, ifRevision: row?.revision }, `Dropped ${key}.`)) setEdit();
  };
  const warning = edit.value === edit.base ? undefined : 'Discard what I typed';
  return (
    <>
      <textarea
        aria-label={`The value of ${key}`}
        rows={4}
        {...bound(edit.value, (value) => setEdit({ ...edit, value }))}
      />
      {row && edit.base !== row.value && (
        <Notice text="The line has changed since you began. Saving keeps new entries, and leaves out those that were taken." />
      )}
      <div class="actions">
        <Button label="Save" tone="primary" disabled={isLocked || isBusy} act={save} />
        <Button label="Cancel" warning={warning} act={() => setEdit()} />
        {row && <Button label="Drop the line" tone="apart" disabled={isLocked || isBusy} act={drop} />}
      </div>
      <ErrorNotice failure={failure} />
    </>
  );
}

function Append({ line, isLocked }: { line: LineDraft; isLocked: boolean }): JSX.Element {
  const { board, key, entry = '' } = line;
  const { change, isBusy, failure } = useChange();
  const setEntry = (next: string): void => update(draftOf(line), { entry: next });
  const push = async (): Promise<void> => {
    if (!(await change({ action: 'push', board, key, value: entry }, `Appended to ${key}.`))) return;
    // Only what was sent leaves the field: typing may have gone on meanwhile.
    const now = draftOf(line).get().entry;
    if (now?.startsWith(entry)) setEntry(now.slice(entry.length));
  };
  const label = `An entry to append to ${key}`;
  return (
    <>
      <form class="actions" onSubmit={push}>
        <input aria-label={label} placeholder="Another entry" enterkeyhint="send" {...bound(entry, setEntry)} />
        <Button label="Append" disabled={isLocked || isBusy || entry.trim() === ''} />
      </form>
      <ErrorNotice failure={failure} />
    </>
  );
}

function LineCard({ row, line }: LineProps): JSX.Element {
  const { key, edit, entry } = line;
  const whose = row?.whose ?? 'both';
  const isLocked = cannotWrite() || !mayWrite(whose, 'user');
  const beginEdit = ({ value }: Row): void => update(draftOf(line), { edit: { value, base: value } });
  return (
    <li class="card" data-key={key}>
      <div class="line-head">
        <span>
          <span class="tags">
            <strong>{plain(key)}</strong>
            {whose !== 'both' && <Tag text={whose === 'flow' ? "the flow's line" : 'yours alone'} />}
          </span>
          {row && (
            <small>
              {row.about && `${plain(row.about)} · `}
              {ageOf(row.at, Date.now())} ago by the {row.by}
            </small>
          )}
        </span>
        {row && !isLocked && !edit && <Button label="Edit" act={() => beginEdit(row)} />}
      </div>
      {!row && <Notice text="This line is gone from the board. Sending what you typed makes it again." />}
      {row && edit?.base !== row.value && (
        <p class={row.value ? 'as-typed' : 'muted'}>
          <Linked text={row.value || 'Empty.'} />
        </p>
      )}
      {edit && <Editor row={row} line={line} edit={edit} isLocked={isLocked} />}
      {(entry || (!isLocked && !edit)) && <Append line={line} isLocked={isLocked} />}
    </li>
  );
}

const newLine = jsonDraft('board-line', { key: '', value: '', board: 'main', startsBoard: false });

function NewLine({ rows }: { rows: Row[] }): JSX.Element | null {
  const { change, isBusy, failure } = useChange();
  const line = newLine.get();
  const { key, value, board, startsBoard } = line;
  if (cannotWrite() && key === '' && value === '') return null;
  const boards = [...new Set(['main', ...rows.map((row) => row.board)])];
  const hasVanished = !startsBoard && !boards.includes(board);
  const isTaken = rows.some((row) => row.board === board.trim() && row.key === key.trim());
  const add = async (): Promise<void> => {
    if (!(await change({ action: 'put', ifRevision: 0, board, key, value }, `Added ${key} to ${board}.`))) return;
    // A field that was typed in meanwhile stays.
    const now = newLine.get();
    newLine.set({
      key: now.key === key ? '' : now.key,
      value: now.value === value ? '' : now.value,
      board: now.board.trim(),
      startsBoard: now.startsBoard && now.board !== board,
    });
  };
  const field = (name: 'key' | 'value' | 'board'): Bound =>
    bound(line[name], (text) => update(newLine, { [name]: text }));
  const pick = (picked: string): void => update(newLine, { board: picked, startsBoard: picked === '' });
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
        <select {...bound(startsBoard ? '' : board, pick)}>
          {boards.map((name) => option(name))}
          {hasVanished && option(board, `${board} (gone)`)}
          <option value="">A new board…</option>
        </select>
      </label>
      {startsBoard && (
        <label>
          The new board's name <input required autocapitalize="off" {...field('board')} />
        </label>
      )}
      {hasVanished && key + value !== '' && (
        <Notice text={`The board “${board}” is gone, as it has no lines left. Pick another, or start a new one.`} />
      )}
      {isTaken && !isBusy && <small>That key is on the board already. Edit its line instead.</small>}
      <div class="actions">
        <Button label="Add the line" tone="primary" disabled={cannotWrite() || isBusy || isTaken || hasVanished} />
      </div>
      <ErrorNotice failure={failure} />
    </form>
  );
}

const HOW_TO_MEND =
  "Mend that file in the store, or set it aside to write the line anew. It is then kept in the store's conflicts folder.";

function DamagedLine({ file, problem }: Status['unreadable'][number]): JSX.Element {
  const { write, isBusy, failure } = useWriter();
  const setAside = async (): Promise<void> => {
    if (await write('board.setAside', { file })) sayDone({ text: 'Set the damaged line aside.' });
  };
  const text = [`${file}: ${problem}`, HOW_TO_MEND];
  return (
    <>
      <Notice tone="danger" heading="A line cannot be read, and is missing below." text={text}>
        <fieldset class="actions" disabled={cannotWrite() || isBusy}>
          <Button label="Set it aside" warning="Really set it aside" act={setAside} />
        </fieldset>
      </Notice>
      <ErrorNotice failure={failure} />
    </>
  );
}

export function BoardPage({ status }: { status: Status }): JSX.Element {
  const rows = new Map(status.board.map((row) => [lineRef(row), row]));
  const blanks = status.board.map(({ board, key }): LineDraft => ({ board, key }));
  const lines = [...new Map([...blanks, ...drafts.get()].map((line) => [lineRef(line), line])).values()];
  const boards = [...new Set(lines.map(({ board }) => board))].sort(
    (a, b) => Number(b === 'main') - Number(a === 'main'),
  );
  const damaged = status.unreadable.filter(({ file }) => file.startsWith('board/'));
  const card = (line: LineDraft): JSX.Element => <LineCard key={line.key} row={rows.get(lineRef(line))} line={line} />;
  return (
    <section class="narrow">
      <h2>Board</h2>
      <p class="muted">Lines that you and the agents both read and write, without stopping a turn.</p>
      {damaged.map((each) => (
        <DamagedLine key={each.file} {...each} />
      ))}
      {boards.map((name) => (
        <Fragment key={name}>
          {(boards.length > 1 || name !== 'main') && <h3>{plain(name)}</h3>}
          <ul class="cards">{lines.filter(({ board }) => board === name).map(card)}</ul>
        </Fragment>
      ))}
      <NewLine rows={status.board} />
    </section>
  );
}
