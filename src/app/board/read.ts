import { type Line, SIDES, type Side } from '../../../schemas/board';
import {
  type BoardRow,
  checkedName,
  entriesIn,
  type Item,
  itemOf,
  type LiveLine,
  liveLines,
  nameForNewLine,
} from '../../domain/board/line';
import { describeUnreadable, messageOf, NeedsError, Refused } from '../../domain/errors';
import { same } from '../../domain/hash';
import { checkedWord } from '../../domain/text/words';
import { boardFolder, LINES } from '../../store/kinds/all';
import { foldersOf } from '../../store/kinds/kind';
import { type Collection, readConsistently, type Unreadable, unreadableOf } from '../../store/records/collection';
import { unreadableError } from '../../store/records/update';
import { storeExists } from '../../store/store';
import { watchPaths } from '../../system/files/poll';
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

export type Lines = ReturnType<Collection<Line>['readAll']>;

export function openBoard(context: Context, { board, as }: BoardChoice = {}): OpenBoard {
  const name = checkedName(board ?? (context.env.NEEDS_BOARD || 'main'), 'board name');
  const own: Side = context.caller.role === 'agent' ? 'flow' : 'user';
  const side = as === undefined ? own : checkedWord(as, SIDES, 'The side');
  if (own === 'flow' && side === 'user')
    throw new Refused('An agent is the flow, and cannot write as the user.', 'Leave out --as.');
  return { context, name, folder: boardFolder(name), side };
}

function itemAt({ line, key }: LiveLine): Item {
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

export function everyBoard({ store }: Context): { rows: BoardRow[]; unreadable: Unreadable[] } {
  const boards = foldersOf(LINES, [store]).map((folder) => readConsistently(store, LINES, folder));
  return {
    rows: boards.flatMap(({ records }) =>
      liveLines(records).map((placed) => ({ board: placed.line.board, ...itemAt(placed), ...entriesIn(placed.line) })),
    ),
    unreadable: boards.flatMap(({ damaged }) => damaged.map(unreadableOf)),
  };
}

export interface Movement extends Item {
  board: string;
  dropped: boolean;
  /** The key that the line had before a move. */
  movedFrom?: string;
}

/** Each write of this process refreshes its watches at once, as polling would merge two quick writes into one. */
export const refreshers = new Set<() => void>();

type Items = Map<string, Item>;

/** A line whose file cannot be read just now stays as it was: it has not been dropped. */
function itemsOf(board: OpenBoard, before: Items): Items {
  const { records, damaged } = readLines(board);
  const kept = [...before].filter(([name]) => !records.has(name) && damaged.some(({ file }) => file.includes(name)));
  return new Map([...kept, ...liveLines(records).map((placed): [string, Item] => [placed.name, itemAt(placed)])]);
}

function movements(board: string, before: Items, after: Items): Movement[] {
  const dropped = [...before]
    .filter(([name]) => !after.has(name))
    .map(([, item]) => ({ board, ...item, dropped: true }));
  const written = [...after].flatMap(([name, item]) => {
    const old = before.get(name);
    return same(old, item)
      ? []
      : [{ board, ...item, dropped: false, ...(old && old.key !== item.key && { movedFrom: old.key }) }];
  });
  return [...dropped, ...written];
}

/** Calls `watcher` when a line changes, until the returned function is called. If it throws, that is only a warning. */
export function watchBoard(board: OpenBoard, watcher: (movement: Movement) => unknown): () => void {
  const { store, warn } = board.context;
  let items = itemsOf(board, new Map());
  let trouble = '';
  const tell = async (movement: Movement): Promise<unknown> => watcher(movement);
  const refresh = (): void => {
    const before = items;
    try {
      items = itemsOf(board, before);
      trouble = '';
    } catch (error) {
      if (trouble !== messageOf(error)) warn(`The board cannot be watched just now: ${messageOf(error)}`);
      trouble = messageOf(error);
    }
    for (const movement of movements(board.name, before, items)) {
      tell(movement).catch((error) => warn(`A board watcher threw: ${messageOf(error)}`));
    }
  };
  const stop = watchPaths(store, () => [board.folder], refresh);
  refreshers.add(refresh);
  return () => {
    refreshers.delete(refresh);
    stop();
  };
}
