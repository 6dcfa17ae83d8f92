// The board is a list of links. Each change is made in a view of its own, where no agent's write moves the buttons.
import { Fragment, type JSX } from 'preact';
import { type BoardRow, mayWrite } from '../../../../domain/board/line';
import { itemOf } from '../../../../domain/inbox/item';
import { lineRef, lineSubject, spotSubject } from '../../../../domain/inbox/subject';
import type { Status } from '../../../../domain/sessions/roll-up';
import { cannotWrite } from '../fleet';
import { Spot } from '../inbox/spots';
import { Button, Notice, plain, Tag } from '../kit/controls';
import { kept } from '../kit/memory';
import { Linked } from '../kit/text';
import { ADDING, BOARD_PATH, type BoardDraft, boardPath, drafts } from './drafts';

/** Thousands of entries would make a phone crawl. */
const AT_FIRST = 40;

/** An address inside a link cannot be a link too, so the way to the editor stands beside the text. */
function Text({ text, href, name }: { text: string; href: string | false; name: string }): JSX.Element {
  return (
    <div class="line-head">
      <p class={text ? 'as-typed' : 'muted'}>
        <Linked text={text || 'Empty.'} />
      </p>
      {href && (
        <a class="button" href={href} aria-label={`Edit ${plain(name)}`}>
          Edit
        </a>
      )}
    </div>
  );
}

/** Without `isEditable` it only shows the line. `current` is the id of the entry to stand out. */
export function LineCard({
  row,
  isEditable,
  current,
}: {
  row: BoardRow;
  isEditable: boolean;
  current?: string;
}): JSX.Element {
  const { key, whose, value, entries } = row;
  const mayEdit = isEditable && mayWrite(whose, 'user');
  const pathTo = (id?: string): string | false => mayEdit && boardPath({ ...row, id });
  const most = kept(`shown.${lineRef(row)}`, AT_FIRST);
  const left = (entries?.length ?? 0) - most.get();
  const { facts } = itemOf(lineSubject(row), Date.now());
  return (
    <li class="card" data-key={key}>
      <span class="tags">
        <strong>{plain(key)}</strong>
        {whose !== 'both' && <Tag text={whose === 'flow' ? "the agents' line" : 'yours alone'} />}
      </span>
      <small>{plain(facts.map(({ text }) => text).join(' · '))}</small>
      {entries ? (
        <ol class="entries">
          {entries.slice(0, most.get()).map(({ id, text }, at) => (
            <li key={id} aria-current={id === current || undefined}>
              <Text text={text} href={pathTo(id)} name={`entry ${at + 1} of ${key}`} />
            </li>
          ))}
        </ol>
      ) : (
        <Text text={value} href={pathTo()} name={key} />
      )}
      {left > 0 && <Button label={`Show more (${left} left)`} act={() => most.set(most.get() * 3)} />}
      {mayEdit && (
        <a class="button" href={boardPath({ ...row, id: ADDING })} aria-label={`Add an entry to ${plain(key)}`}>
          Add an entry
        </a>
      )}
    </li>
  );
}

function unsent(draft: BoardDraft): JSX.Element[] {
  const texts = [
    [draft.edit?.value, boardPath(draft)],
    [draft.entry, boardPath({ ...draft, id: ADDING })],
  ];
  return texts.flatMap(([text, href]) =>
    text === undefined || (text === '' && !draft.edit) ? (
      []
    ) : (
      <a key={href} class="notice" href={href}>
        <u>Not saved yet, for {plain(draft.key)}</u> <span class="clamp">{plain(text)}</span>
      </a>
    ),
  );
}

export function BoardPage({ status }: { status: Status }): JSX.Element {
  const boards = [...new Set(status.board.map(({ board }) => board))].sort(
    (a, b) => Number(b === 'main') - Number(a === 'main'),
  );
  const damaged = status.blindSpots.filter(({ file }) => file?.startsWith('board/'));
  return (
    <section class="narrow">
      <div class="spread">
        <h2>Board</h2>
        {!cannotWrite() && (
          <a class="button" href={`${BOARD_PATH}/${ADDING}`} aria-keyshortcuts="+">
            Add a line
          </a>
        )}
      </div>
      <p class="muted">Lines that you and the agents both read and write, without stopping a turn.</p>
      {damaged.map((spot) => (
        <Notice key={spot.file} tone="danger" heading="A line cannot be read, and is missing below.">
          <Spot subject={spotSubject(spot, [])} />
        </Notice>
      ))}
      {drafts.get().flatMap(unsent)}
      {boards.map((name) => (
        <Fragment key={name}>
          {(boards.length > 1 || name !== 'main') && <h3>{plain(name)}</h3>}
          <ul class="cards">
            {status.board.flatMap((row) =>
              row.board === name ? <LineCard key={row.key} row={row} isEditable={!cannotWrite()} /> : [],
            )}
          </ul>
        </Fragment>
      ))}
    </section>
  );
}
