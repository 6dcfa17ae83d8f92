import type { Line } from '../../../schemas/board';
import { pushedBefore, revisionOf, withPopOn, withValue } from '../../domain/board/line';
import type { OpenBoard } from './read';
import { change, dropLine } from './write';

interface Content {
  value: string;
  entries: string[];
  about: string;
  whose: string;
  popOn?: string | undefined;
}

/** What takes one write back. It holds only while the line is as that write left it, so no popped entry returns. */
export interface Undo {
  board: string;
  key: string;
  ifRevision: number;
  /** Missing where the write made the line. */
  before?: Content | undefined;
}

function contentOf({ value, pushed, about, whose, popOn }: Line): Content {
  return { value, entries: pushed.map(({ text }) => text), about, whose, popOn };
}

/** Runs one write, and gives its undo. */
export function undoable(board: OpenBoard, write: (board: OpenBoard) => unknown): Undo | undefined {
  let undo: Undo | undefined;
  const onWrite = (before: Line | undefined, after: Line): void => {
    const ifRevision = after.dropped ? 0 : revisionOf(after);
    undo = { board: board.name, key: after.key, ifRevision, before: before && contentOf(before) };
  };
  write({ ...board, onWrite });
  return undo;
}

export function undoWrite(board: OpenBoard, { key, ifRevision, before }: Undo): void {
  if (!before) return void dropLine(board, key, ifRevision);
  change(
    board,
    'put',
    key,
    (line, write, { records }, name) => ({
      ...withPopOn(withValue(line, before.value, write, before), before.popOn),
      pushed: pushedBefore(write, before.entries, write),
      placedAt: records.get(name)?.placedAt ?? line.placedAt,
    }),
    ifRevision,
  );
}
