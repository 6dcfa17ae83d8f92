// The operations on a board. Each takes `board`, its name; those of the library also take `as`, the side to write as.
import * as z from 'zod/mini';
import { OWNERS, type Owner } from '../../../schemas/board';
import type { Item } from '../../domain/board/line';
import { describeUnreadable } from '../../domain/errors';
import {
  type BoardChoice,
  boardItems,
  existingItem,
  heldItem,
  noSuchLine,
  type OpenBoard,
  openBoard,
} from '../board/read';
import { type BoardWatch, type Movement, watchBoard } from '../board/watch';
import {
  dropLine,
  moveLine,
  popEntry,
  popWhenThere,
  pushEntry,
  putLine,
  setAsideLine,
  type Undo,
  undoable,
  undoWrite,
} from '../board/write';
import type { Context } from '../context/context';
import { asGiven, flag, operation, requiredBy, text, type Waiting } from './operation';

const onBoard = { board: text, as: text };
const onLine = { ...onBoard, key: asGiven<string>() };
const ifRevision = asGiven<number | undefined>();

/** The watches of this process. Each write refreshes them, as polling would merge two quick writes into one. */
const watches = new Set<BoardWatch>();

function write<T>(context: Context, choice: BoardChoice, work: (board: OpenBoard) => T): T {
  const result = work(openBoard(context, choice));
  for (const watch of watches) watch.refresh();
  return result;
}

interface Pop {
  (key: string): string | null;
  /** Waits for an entry, and gives null on a time-out or an abort. */
  (key: string, options: Waiting & { wait: true }): Promise<string | null>;
}

const READS = ['items', 'get', 'held'] as const;

const requestInput = z.strictObject({
  action: z._default(z.enum([...READS, 'put', 'push', 'pop', 'drop', 'move']), 'items'),
  board: text,
  key: text,
  value: text,
  about: text,
  whose: z.optional(z.enum(OWNERS)),
  to: text,
  or: text,
  popOn: text,
  ifRevision: z.optional(z.number()),
  base: text,
});

/** Gives what the command of the same name as the action prints under `--json`. */
function answerRequest(context: Context, request: z.infer<typeof requestInput>): object {
  const board = openBoard(context, { board: request.board || undefined });
  const required = requiredBy(request);
  if (request.action === 'items') return boardItems(board);
  const key = required('key').trim();
  switch (request.action) {
    case 'get':
      return { key, value: heldItem(board, key)?.value ?? request.or ?? '' };
    case 'held':
      return existingItem(board, key);
    case 'put':
      return putLine(board, key, required('value'), request);
    case 'push':
      return pushEntry(board, key, required('value'), request);
    case 'pop':
      return { key, entry: popEntry(board, key) ?? null };
    case 'drop':
      if (!dropLine(board, key, request.ifRevision)) throw noSuchLine(board, key);
      return { key, dropped: true };
    case 'move':
      return moveLine(board, key, required('to'), request.ifRevision);
  }
}

export const BOARD = {
  put: operation({
    input: z.strictObject({ ...onLine, value: asGiven<string>(), about: text, whose: text, popOn: text, ifRevision }),
    who: 'anyone',
    run: (context, input) => write(context, input, (board) => putLine(board, input.key, input.value, input)),
    route: false,
    method:
      (call) =>
      (key: string, value: string, options?: { about?: string; whose?: Owner; popOn?: string; ifRevision?: number }) =>
        call({ key, value }, options),
  }),

  get: operation({
    input: z.strictObject(onLine),
    who: 'anyone',
    run: (context, input) => heldItem(openBoard(context, input), input.key)?.value,
    route: false,
    method:
      (call) =>
      (key: string, fallback: string = '') =>
        call({ key }) ?? fallback,
  }),

  held: operation({
    input: z.strictObject(onLine),
    who: 'anyone',
    run: (context, input) => heldItem(openBoard(context, input), input.key),
    route: false,
    method: (call) => (key: string) => call({ key }),
  }),

  items: operation({
    input: z.strictObject(onBoard),
    who: 'anyone',
    run: (context, input) => boardItems(openBoard(context, input)),
    route: { at: 'GET /board', takes: z.object({ board: text }) },
    method: (call, run) => (): Item[] => {
      const { items, unreadable } = call({});
      for (const each of unreadable) run(({ warn }) => warn(describeUnreadable(each)));
      return items;
    },
  }),

  /** False if there was no such line. */
  drop: operation({
    input: z.strictObject({ ...onLine, ifRevision }),
    who: 'anyone',
    run: (context, input) => write(context, input, (board) => dropLine(board, input.key, input.ifRevision)),
    route: false,
    method: (call) => (key: string, options?: { ifRevision?: number }) => call({ key }, options),
  }),

  moves: operation({
    input: z.strictObject({ ...onLine, to: asGiven<string>(), ifRevision }),
    who: 'anyone',
    run: (context, input) => write(context, input, (board) => moveLine(board, input.key, input.to, input.ifRevision)),
    route: false,
    method: (call) => (key: string, to: string, options?: { ifRevision?: number }) => call({ key, to }, options),
  }),

  push: operation({
    input: z.strictObject({ ...onLine, value: asGiven<string>(), popOn: text }),
    who: 'anyone',
    run: (context, input) => write(context, input, (board) => pushEntry(board, input.key, input.value, input)),
    route: false,
    method: (call) => (key: string, text: string, options?: { popOn?: string }) => call({ key, value: text }, options),
  }),

  pop: operation({
    input: z.strictObject({
      ...onLine,
      wait: flag,
      timeoutMs: asGiven<number | undefined>(),
      signal: asGiven<AbortSignal | undefined>(),
    }),
    who: 'anyone',
    run: (context, input) =>
      input.wait
        ? popWhenThere(openBoard(context, input), input.key, input).then((entry) => entry ?? null)
        : (write(context, input, (board) => popEntry(board, input.key)) ?? null),
    route: false,
    method: (call) => ((key: string, options?: Waiting) => call({ key }, options)) as Pop,
  }),

  /** Returns a function that stops watching. The process stays alive until then. */
  watch: operation({
    input: z.strictObject({ ...onBoard, watcher: asGiven<(movement: Movement) => unknown>() }),
    who: 'anyone',
    run(context, input) {
      const watch = watchBoard(openBoard(context, input), input.watcher);
      watches.add(watch);
      return (): void => {
        watches.delete(watch);
        watch.stop();
      };
    },
    route: false,
    method: (call) => (watcher: (movement: Movement) => unknown) => call({ watcher }),
  }),

  /** The reads and writes above behind one `action`, so that a model has one tool to learn. */
  request: operation({
    input: requestInput,
    who: 'anyone',
    run: answerRequest,
    route: { at: 'POST /board' },
    method: false,
    tool: (outputs) => ({
      name: 'needs_board',
      title: 'The shared board',
      description:
        'Named lines that you (the flow) and the person (the user) both read and write, for what should not stop a turn. ' +
        'Actions: items; get (key, or); held (key); put (key, value, about, whose); push (key, value) appends an entry; ' +
        "pop (key) takes the first; drop (key); move (key, to). A write on one of the user's lines is refused. " +
        "ifRevision, an item's revision, refuses a put, drop or move on a line that has changed. popOn names the one host that may pop.",
      output: outputs.boardShape,
      effect: { destructive: true, idempotent: false },
      onlyReads: ({ action }) => READS.some((read) => read === action),
    }),
  }),

  /** A write from a screen. Its result is the input of `undo`. */
  change: operation({
    input: z.strictObject({
      action: z.enum(['put', 'push', 'drop']),
      board: z.string(),
      key: z.string(),
      value: text,
      base: text,
      ifRevision: z.optional(z.number()),
    }),
    who: 'anyone',
    run(context, { action, key, value = '', ...options }): Undo {
      const opened = openBoard(context, options);
      const undo = undoable(opened, (board) => {
        if (action === 'drop') return dropLine(board, key, options.ifRevision);
        return action === 'put' ? putLine(board, key, value, options) : pushEntry(board, key, value);
      });
      if (!undo) throw noSuchLine(opened, key);
      return undo;
    },
    method: false,
  }),

  undo: operation({
    input: z.strictObject({
      board: z.string(),
      key: z.string(),
      ifRevision: z.number(),
      before: z.optional(
        z.strictObject({
          value: z.string(),
          entries: z.array(z.string()),
          about: z.string(),
          whose: z.string(),
          popOn: text,
        }),
      ),
    }),
    who: 'anyone',
    run(context, undo) {
      undoWrite(openBoard(context, undo), undo);
      return { key: undo.key };
    },
    method: false,
  }),

  setAside: operation({
    input: z.strictObject({ file: z.string() }),
    who: { person: 'set a damaged line aside' },
    run(context, { file }) {
      setAsideLine(context, file);
      return { file };
    },
    method: false,
  }),
};
