import type { JSX } from 'preact';
import { mayWrite } from '../../../../domain/board/line';
import { undoBy } from '../../../../domain/inbox/action';
import type { Status } from '../../../../domain/sessions/roll-up';
import { ageOf } from '../../../../domain/words/needs';
import { ConfirmButton, ErrorNotice, plain, Tag, type ViewProps } from '../kit/controls';
import { sayDone } from '../kit/done-bar';
import { Linked } from '../kit/text';
import { type Failure, useWriter } from '../server';

interface Changer {
  isBusy: boolean;
  failure: Failure | undefined;
  /** Says `done` with an Undo, and gives whether it went through. */
  change(request: object, done: string): Promise<boolean>;
}

export function useChange(): Changer {
  const { write, isBusy, failure } = useWriter();
  const change = async (request: object, done: string): Promise<boolean> => {
    const input = await write<object>('board.change', request);
    if (input) sayDone({ text: done, undo: undoBy({ operation: 'board.undo', input }) });
    return input !== undefined;
  };
  return { isBusy, failure, change };
}

export type Row = Status['board'][number];

/** What has been typed for one line, and not yet sent. */
export interface LineDraft {
  board: string;
  key: string;
  entry?: string | undefined;
  edit?: { value: string; base: string } | undefined;
}

interface Props extends ViewProps {
  /** Missing where the line has gone from under a draft. */
  row: Row | undefined;
  draft: LineDraft;
  onDraft(change: (now: LineDraft) => Partial<LineDraft>): void;
}

function Editor({
  row,
  draft: { board, key },
  edit,
  onDraft,
  canWrite,
}: Props & { edit: NonNullable<LineDraft['edit']> }): JSX.Element {
  const { change, isBusy, failure } = useChange();
  const close = (): void => onDraft(() => ({ edit: undefined }));
  const save = async (): Promise<void> => {
    const request = row ? edit : { value: edit.value, ifRevision: 0 };
    if (!(await change({ action: 'put', board, key, ...request }, `Saved ${key}.`))) return;
    onDraft(({ edit: now }) => ({ edit: now && now.value !== edit.value ? { ...now, base: edit.value } : undefined }));
  };
  const drop = async (): Promise<void> => {
    if (await change({ action: 'drop', board, key, ifRevision: row?.revision }, `Dropped ${key}.`)) close();
  };
  return (
    <>
      <textarea
        aria-label={`The value of ${key}`}
        rows={4}
        value={edit.value}
        onInput={({ currentTarget: { value } }) => onDraft(() => ({ edit: { ...edit, value } }))}
      />
      {row && edit.base !== row.value && (
        <p class="notice">
          The line has changed since you began. Saving keeps new entries, and leaves out those that were taken.
        </p>
      )}
      <div class="actions">
        <button type="button" class="primary" disabled={!canWrite || isBusy} onClick={save}>
          Save
        </button>
        <ConfirmButton
          label="Cancel"
          warning={edit.value === edit.base ? undefined : 'Discard what I typed'}
          act={close}
        />
        {row && (
          <button type="button" class="apart" disabled={!canWrite || isBusy} onClick={drop}>
            Drop the line
          </button>
        )}
      </div>
      <ErrorNotice failure={failure} />
    </>
  );
}

function Append({ draft: { board, key, entry = '' }, onDraft, canWrite }: Props): JSX.Element {
  const { change, isBusy, failure } = useChange();
  const push = async (event: Event): Promise<void> => {
    event.preventDefault();
    if (!(await change({ action: 'push', board, key, value: entry }, `Appended to ${key}.`))) return;
    // Only what was sent leaves the field: typing may have gone on meanwhile.
    onDraft(({ entry: now = '' }) => ({ entry: now.startsWith(entry) ? now.slice(entry.length) : now }));
  };
  return (
    <>
      <form class="actions" onSubmit={push}>
        <input
          aria-label={`An entry to append to ${key}`}
          placeholder="Another entry"
          enterkeyhint="send"
          value={entry}
          onInput={({ currentTarget: { value } }) => onDraft(() => ({ entry: value }))}
        />
        <button type="submit" disabled={!canWrite || isBusy || entry.trim() === ''}>
          Append
        </button>
      </form>
      <ErrorNotice failure={failure} />
    </>
  );
}

export function LineCard(props: Props): JSX.Element {
  const {
    row,
    draft: { key, edit, entry },
    onDraft,
    now,
  } = props;
  const canWrite = props.canWrite && mayWrite(row?.whose ?? 'both', 'user');
  return (
    <li class="card" data-key={key}>
      <div class="line-head">
        <span>
          <span class="tags">
            <strong>{plain(key)}</strong>
            {row && row.whose !== 'both' && <Tag>{row.whose === 'flow' ? "the flow's line" : 'yours alone'}</Tag>}
          </span>
          {row && (
            <small>
              {row.about && `${plain(row.about)} · `}
              {ageOf(row.at, now)} ago by the {row.by}
            </small>
          )}
        </span>
        {row && canWrite && !edit && (
          <button type="button" onClick={() => onDraft(() => ({ edit: { value: row.value, base: row.value } }))}>
            Edit
          </button>
        )}
      </div>
      {!row && <p class="notice">This line is gone from the board. Sending what you typed makes it again.</p>}
      {row && edit?.base !== row.value && (
        <p class={row.value ? 'line-value' : 'muted'}>
          <Linked text={row.value || 'Empty.'} />
        </p>
      )}
      {edit && <Editor {...props} edit={edit} canWrite={canWrite} />}
      {(entry || (canWrite && !edit)) && <Append {...props} canWrite={canWrite} />}
    </li>
  );
}
