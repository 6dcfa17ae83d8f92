import type { Line } from '../../../schemas/board';
import type { Write } from '../../../schemas/stamp';
import { pushedBefore, revisionOf, withPopOn, withValue } from '../../domain/board/line';
import type { OpenBoard } from './read';
import { change, dropLine, type Edit } from './write';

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

/** Undoing a push leaves the other entries as they are, so that another host's pop of one still counts. */
function restored(line: Line, before: Content, write: Write): Line {
  const { value, entries } = before;
  const kept = line.pushed.slice(0, entries.length);
  const isIntact = line.value === value && entries.every((text, at) => kept[at]?.text === text);
  const { about, whose, popOn } = before;
  const put = withPopOn(withValue(line, value, write, { about, whose }), popOn);
  return isIntact ? { ...put, put: line.put, pushed: kept } : { ...put, pushed: pushedBefore(write, entries, write) };
}

export function undoWrite(board: OpenBoard, { key, ifRevision, before }: Undo): void {
  if (!before) return void dropLine(board, key, ifRevision);
  const edit: Edit = (line, write, { records }, name) => ({
    ...restored(line, before, write),
    placedAt: records.get(name)?.placedAt ?? line.placedAt,
  });
  change(board, 'put', key, edit, ifRevision);
}
