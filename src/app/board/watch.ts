import { type Item, liveLines } from '../../domain/board/line';
import { messageOf } from '../../domain/errors';
import { same } from '../../domain/hash';
import { watchPaths } from '../../system/files/poll';
import { itemAt, type OpenBoard, readLines } from './read';

export interface Movement extends Item {
  board: string;
  dropped: boolean;
  /** The key that the line had before a move. */
  movedFrom?: string;
}

export interface BoardWatch {
  /** Reads the board now, without waiting for the next poll. */
  refresh(): void;
  stop(): void;
}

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

/** Calls `watcher` when any process or sync changes a line. If it throws, that is only a warning. */
export function watchBoard(board: OpenBoard, watcher: (movement: Movement) => unknown): BoardWatch {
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
  return { refresh, stop: watchPaths(store, () => [board.folder], refresh) };
}
