// All that an agent can change stands below the buttons, so that they stay where they are.
import type { JSX } from 'preact';
import { type BoardRow, ENTRY_IS_GONE } from '../../../../domain/board/line';
import { orNothing } from '../../../../domain/errors';
import type { Action } from '../../../../domain/inbox/action';
import { actionsOf } from '../../../../domain/inbox/item';
import { blankLine, editedSubject, lineSubject } from '../../../../domain/inbox/subject';
import type { Status } from '../../../../domain/sessions/roll-up';
import { cannotWrite } from '../fleet';
import { ActionButtons, type Runner, useRunner } from '../kit/actions';
import { type Bound, Button, bound, ErrorNotice, Notice, option, plain } from '../kit/controls';
import { SubView } from '../kit/item';
import { jsonDraft, update } from '../kit/memory';
import { ADDING, BOARD_PATH, draftAt, freshWord, type Place } from './drafts';
import { LineCard } from './page';

const TO_BOARD = { path: BOARD_PATH, label: 'Board' };

type Props = { place: Place; row: BoardRow | undefined };

/** What else can be done here. Dropping or removing leaves nothing to edit, so it leads back to the board. */
function OtherActions({ actions, runner }: { actions: Action[]; runner: Runner }): JSX.Element {
  const act: Runner['act'] = (action) => runner.act(action, action.confirmation && { leadsTo: BOARD_PATH });
  return <ActionButtons actions={actions} runner={{ ...runner, act }} isLocked={cannotWrite()} />;
}

function AsItStands({ row, current }: { row: BoardRow | undefined; current?: string }): JSX.Element {
  if (!row) return <Notice text="This line is gone from the board. Sending what you typed makes it again." />;
  return (
    <ul class="cards">
      <LineCard row={row} isEditable={false} current={current} />
    </ul>
  );
}

function AddEntry({ place, row }: Props): JSX.Element {
  const runner = useRunner();
  const draft = draftAt(place);
  const { entry = '', once } = draft.get();
  const actions = actionsOf(lineSubject(row ?? blankLine(place)), { once });
  const action = actions.find(({ name }) => name === 'add') as Action;
  const type = (text: string): void => update(draft, { entry: text || undefined, once: freshWord() });
  const add = async (): Promise<void> => {
    if (!(await runner.act(action, { text: entry }))) return;
    // Only what was sent leaves the field: typing may have gone on meanwhile.
    const now = draft.get().entry;
    if (now?.startsWith(entry)) type(now.slice(entry.length));
  };
  const isLocked = cannotWrite() || runner.isBusy || action.whyNot !== undefined || entry.trim() === '';
  return (
    <SubView back={TO_BOARD} title={`Add to ${place.key}`}>
      <textarea aria-label="The new entry" rows={3} {...bound(entry, type)} />
      <Button label={action.label} tone="primary" disabled={isLocked} act={add} />
      <OtherActions actions={actions} runner={runner} />
      <ErrorNotice failure={runner.failureOf('reply')} />
      <AsItStands row={row} />
    </SubView>
  );
}

function Edit({ place, row }: Props): JSX.Element {
  const runner = useRunner();
  const draft = draftAt(place);
  const { edit } = draft.get();
  const once = edit?.once;
  const line = row ?? blankLine(place);
  const subject = editedSubject(line, place.id, edit);
  const actions = subject ? actionsOf(subject, { once }) : [];
  // What was typed for an entry that is gone can still be added, but only by a button that says so.
  const [name, ways] = subject ? ['edit', actions] : ['add', actionsOf(lineSubject(line), { once })];
  const action = ways.find((each) => each.name === name) as Action;
  const theirs = action.prompt?.initial ?? '';
  const text = edit?.value ?? theirs;
  const isConflict = subject && row && edit && theirs !== edit.base && theirs !== edit.value;
  const save = async (): Promise<void> => {
    const isUntouched = (): boolean => draft.get().edit?.value === text;
    if (!(await runner.act(action, { text, leadsTo: () => isUntouched() && BOARD_PATH }))) return;
    const now = draft.get().edit;
    update(draft, { edit: now && !isUntouched() ? { ...now, base: text } : undefined });
  };
  const type = (value: string): void =>
    update(draft, { edit: { value, base: edit?.base ?? theirs, once: freshWord() } });
  const label = !subject ? 'Add it as a new entry' : isConflict ? 'Replace it with mine' : action.label;
  return (
    <SubView back={TO_BOARD} title={subject?.entry || place.id ? `An entry of ${place.key}` : place.key}>
      <textarea aria-label={place.id ? 'The entry' : `The value of ${place.key}`} rows={4} {...bound(text, type)} />
      <div class="actions">
        <Button
          label={label}
          tone="primary"
          disabled={!edit || cannotWrite() || runner.isBusy || action.whyNot !== undefined}
          act={save}
        />
        {edit && (
          <Button label="Discard" warning="Discard what I typed" act={() => update(draft, { edit: undefined })} />
        )}
      </div>
      <OtherActions actions={actions} runner={runner} />
      <ErrorNotice failure={runner.failureOf('words', 'reply')} />
      {!subject && row && <Notice tone="danger" role="alert" text={ENTRY_IS_GONE} />}
      {isConflict && (
        <Notice
          tone="danger"
          role="alert"
          heading="It has been changed since you began, to:"
          text={theirs || '(nothing)'}
        />
      )}
      <AsItStands row={row} current={subject?.entry?.id} />
    </SubView>
  );
}

const newLine = jsonDraft('board-line', { key: '', value: '', board: 'main', startsBoard: false, once: '' });

function NewLine({ rows }: { rows: BoardRow[] }): JSX.Element {
  const { act, isBusy, failureOf } = useRunner();
  const line = newLine.get();
  const { key, value, board, startsBoard, once } = line;
  const boards = [...new Set(['main', ...rows.map((row) => row.board)])];
  const hasVanished = !startsBoard && !boards.includes(board);
  const isTaken = rows.some((row) => row.board === board.trim() && row.key === key.trim());
  const add = async (): Promise<void> => {
    const [action] = actionsOf(lineSubject(blankLine({ board: board.trim(), key: key.trim() })), {
      once: once || undefined,
    });
    const isUntouched = (): boolean => newLine.get().once === once;
    if (action && (await act(action, { text: value, leadsTo: () => isUntouched() && BOARD_PATH })) && isUntouched())
      newLine.set({ key: '', value: '', board: board.trim(), startsBoard: false, once: '' });
  };
  const change = (fields: Partial<typeof line>): void => update(newLine, { ...fields, once: freshWord() });
  const field = (name: 'key' | 'value' | 'board'): Bound => bound(line[name], (text) => change({ [name]: text }));
  return (
    <SubView back={TO_BOARD} title="A new line">
      <form class="card" onSubmit={add}>
        <label>
          Key <input required autocapitalize="off" placeholder="todo" {...field('key')} />
        </label>
        <label>
          Value <textarea rows={2} {...field('value')} />
        </label>
        <label>
          On the board
          <select
            {...bound(startsBoard ? '' : board, (picked) => change({ board: picked, startsBoard: picked === '' }))}
          >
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
        <div class="actions">
          <Button label="Add the line" tone="primary" disabled={cannotWrite() || isBusy || isTaken || hasVanished} />
        </div>
        {hasVanished && (
          <Notice text={`The board “${board}” is gone, as it has no lines left. Pick another, or start a new one.`} />
        )}
        {isTaken && !isBusy && (
          <small>{plain(`“${key.trim()}” is on the board already. Edit its line instead.`)}</small>
        )}
        <ErrorNotice failure={failureOf('words')} />
      </form>
    </SubView>
  );
}

/** `route` is the board, the key and any entry's id, or only the sign for adding. */
export function BoardEditor({ route, status }: { route: string[]; status: Status }): JSX.Element {
  const [board = '', key, id] = route.map((part) => orNothing(() => decodeURIComponent(part)) ?? part);
  if (key === undefined) return <NewLine rows={status.board} />;
  const row = status.board.find((each) => each.board === board && each.key === key);
  return id === ADDING ? <AddEntry place={{ board, key }} row={row} /> : <Edit place={{ board, key, id }} row={row} />;
}
