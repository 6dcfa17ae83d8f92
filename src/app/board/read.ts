import { type Line, SIDES, type Side } from '../../../schemas/board';
import { checkedName, type Item, itemOf, type LiveLine, liveLines, nameForNewLine } from '../../domain/board/line';
import { describeUnreadable, NeedsError, Refused } from '../../domain/errors';
import { checkedWord } from '../../domain/text/words';
import { boardFolder, LINES } from '../../store/kinds/all';
import { foldersOf } from '../../store/kinds/kind';
import { type Damaged, readConsistently, type Unreadable, unreadableOf } from '../../store/records/collection';
import { unreadableError } from '../../store/records/update';
import { storeExists } from '../../store/store';
import type { Context } from '../context/context';

export interface OpenBoard {
  context: Context;
  name: string;
  folder: string;
  side: Side;
  /** Told of each write, with the line as it stood under the lock. */
  onWrite?(before: Line | undefined, after: Line): void;
}

export interface BoardChoice {
  board?: string | undefined;
  as?: string | undefined;
}

export interface Lines {
  records: Map<string, Line>;
  damaged: Damaged[];
}

export function openBoard(context: Context, { board, as }: BoardChoice = {}): OpenBoard {
  const name = checkedName(board ?? (context.env.NEEDS_BOARD || 'main'), 'board name');
  const own: Side = context.caller.role === 'agent' ? 'flow' : 'user';
  const side = as === undefined ? own : checkedWord(as, SIDES, 'The side');
  if (own === 'flow' && side === 'user')
    throw new Refused('An agent is the flow, and cannot write as the user.', 'Leave out --as.');
  return { context, name, folder: boardFolder(name), side };
}

export function itemAt({ line, key }: LiveLine): Item {
  return { ...itemOf(line), key };
}

export function readLines({ context, folder }: OpenBoard): Lines {
  return readConsistently(context.store, LINES, folder);
}

/** Throws if the line is not found but may be in an unreadable file. */
export function findLine({ records, damaged }: Lines, key: string): LiveLine | undefined {
  const found = liveLines(records).find((placed) => placed.key === key);
  const own = found ? undefined : damaged.find(({ file }) => file.includes(nameForNewLine(records, key)));
  if (own) throw unreadableError(own);
  return found;
}

export function heldItem(board: OpenBoard, key: string): Item | null {
  const lines = readLines(board);
  const found = findLine(lines, checkedName(key, 'key'));
  if (!found) for (const each of lines.damaged) board.context.warn(describeUnreadable(each));
  return found ? itemAt(found) : null;
}

export function noSuchLine(board: OpenBoard, key: string): NeedsError {
  const message = `The board ${board.name} has no line "${key}".`;
  return new NeedsError('not-found', message, '`needs board items` shows its lines.');
}

export function existingItem(board: OpenBoard, key: string): Item {
  const item = heldItem(board, key);
  if (!item) throw noSuchLine(board, key);
  return item;
}

export function boardItems(board: OpenBoard): { items: Item[]; unreadable: Unreadable[]; storeMissing?: true } {
  if (!storeExists(board.context.store)) return { items: [], unreadable: [], storeMissing: true };
  const { records, damaged } = readLines(board);
  return { items: liveLines(records).map(itemAt), unreadable: damaged.map(unreadableOf) };
}

export type BoardRow = Item & { board: string };

export function everyBoard({ store }: Context): { rows: BoardRow[]; unreadable: Unreadable[] } {
  const boards = foldersOf(LINES, [store]).map((folder) => readConsistently(store, LINES, folder));
  return {
    rows: boards.flatMap(({ records }) =>
      liveLines(records).map((placed) => ({ board: placed.line.board, ...itemAt(placed) })),
    ),
    unreadable: boards.flatMap(({ damaged }) => damaged.map(unreadableOf)),
  };
}
