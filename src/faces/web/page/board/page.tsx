import { Fragment, type JSX } from 'preact';
import type { Status } from '../../../../domain/sessions/roll-up';
import { sayDone } from '../kit/done-bar';
import { useJsonDraft } from '../kit/use-draft';
import { ConfirmButton, ErrorNotice, plain, useWriter, type ViewProps } from '../parts';
import { LineCard, type LineDraft } from './line-card';
import { NewLine } from './new-line';

function idOf({ board, key }: LineDraft): string {
  return `${board}\n${key}`;
}

function DamagedLine({ file, problem, canWrite }: Status['unreadable'][number] & { canWrite: boolean }): JSX.Element {
  const { write, isBusy, failure } = useWriter();
  const setAside = async (): Promise<void> => {
    if (await write('board/set-aside', { file })) sayDone({ text: 'Set the damaged line aside.' });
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
