import type { Owner, Side } from '../../../schemas/board';
import { boardItems, heldItem, type OpenBoard, openBoard } from '../../app/board/read';
import { type BoardWatch, type Movement, watchBoard } from '../../app/board/watch';
import { dropLine, moveLine, popEntry, popWhenThere, pushEntry, putLine } from '../../app/board/write';
import type { Item } from '../../domain/board/line';
import { describeUnreadable } from '../../domain/errors';
import { known, type Run, type Waiting } from './run';

/** Writing a line that the other side owns throws `Refused`. Every item is a copy. */
export interface Board {
  put(
    key: string,
    value: string,
    options?: { about?: string; whose?: Owner; popOn?: string; ifRevision?: number },
  ): Item;
  get(key: string, fallback?: string): string;
  held(key: string): Item | null;
  items(): Item[];
  /** False if there was no such line. */
  drop(key: string, options?: { ifRevision?: number }): boolean;
  moves(key: string, to: string, options?: { ifRevision?: number }): Item;
  push(key: string, text: string, options?: { popOn?: string }): Item;
  pop(key: string): string | null;
  /** Waits for an entry, and gives null on a time-out or an abort. */
  pop(key: string, options: Waiting & { wait: true }): Promise<string | null>;
  /** Returns a function that stops watching. The process stays alive until then. */
  watch(watcher: (movement: Movement) => unknown): () => void;
}

/** Refreshed after each write by this process, as polling would merge two quick writes. */
const watches = new Set<BoardWatch>();

export function boardOf(run: Run, name: string | undefined, as: Side | undefined): Board {
  const read = <T>(operation: (board: OpenBoard) => T): T =>
    run((context) => operation(openBoard(context, { board: name, as })));
  const write = <T>(operation: (board: OpenBoard) => T): T => {
    const result = read(operation);
    for (const watch of watches) watch.refresh();
    return result;
  };
  function pop(key: string): string | null;
  function pop(key: string, options: Waiting & { wait: true }): Promise<string | null>;
  function pop(key: string, options?: Waiting & { wait: true }): string | null | Promise<string | null> {
    known(options, ['wait', 'timeoutMs', 'signal']);
    if (!options?.wait) return write((board) => popEntry(board, key)) ?? null;
    return read((board) => popWhenThere(board, key, options)).then((entry) => entry ?? null);
  }
  return {
    put: (key, value, options) =>
      write((board) => putLine(board, key, value, known(options, ['about', 'whose', 'popOn', 'ifRevision']))),
    get: (key, fallback = '') => read((board) => heldItem(board, key))?.value ?? fallback,
    held: (key) => read((board) => heldItem(board, key)),
    items: () =>
      read((board) => {
        const { items, unreadable } = boardItems(board);
        for (const each of unreadable) board.context.warn(describeUnreadable(each));
        return items;
      }),
    drop: (key, options) => write((board) => dropLine(board, key, known(options, ['ifRevision'])?.ifRevision)),
    moves: (key, to, options) => write((board) => moveLine(board, key, to, known(options, ['ifRevision'])?.ifRevision)),
    push: (key, text, options) => write((board) => pushEntry(board, key, text, known(options, ['popOn']))),
    pop,
    watch(watcher) {
      const watch = read((board) => watchBoard(board, watcher));
      watches.add(watch);
      return () => {
        watches.delete(watch);
        watch.stop();
      };
    },
  };
}
