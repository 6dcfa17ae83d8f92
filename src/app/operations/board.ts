// The operations on a board, and the board as the library offers it.
import * as z from 'zod/mini';
import { OWNERS, type Owner } from '../../../schemas/board';
import type { Item, PutOptions } from '../../domain/board/line';
import { describeUnreadable } from '../../domain/errors';
import { checkedArguments } from '../../domain/shape/validate';
import { mappingIn } from '../../domain/shape/values';
import { changeEntry } from '../board/entries';
import {
  type BoardChoice,
  boardItems,
  existingItem,
  heldItem,
  type Movement,
  type OpenBoard,
  openBoard,
  watchBoard,
} from '../board/read';
import { undoable, undoSchema, undoWrite } from '../board/undo';
import {
  dropExisting,
  dropLine,
  moveLine,
  once,
  popEntry,
  popWhenThere,
  pushEntry,
  putLine,
  setAsideLine,
} from '../board/write';
import { assertHas, knownOptions, operation, type RevisionGuard, type Run, text, type Waiting } from './operation';

const boardName = z.object({ board: text });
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
function answerRequest(board: OpenBoard, request: z.infer<typeof requestInput>): object {
  if (request.action === 'items') return boardItems(board);
  assertHas(request, 'key');
  const key = request.key.trim();
  switch (request.action) {
    case 'get':
      return { key, value: heldItem(board, key)?.value ?? request.or ?? '' };
    case 'held':
      return existingItem(board, key);
    case 'put':
    case 'push':
      assertHas(request, 'value');
      return (request.action === 'put' ? putLine : pushEntry)(board, key, request.value, request);
    case 'pop':
      return { key, entry: popEntry(board, key) ?? null };
    case 'drop':
      return dropExisting(board, key, request.ifRevision);
    case 'move':
      assertHas(request, 'to');
      return moveLine(board, key, request.to, request.ifRevision);
  }
}

export const BOARD = {
  items: operation({
    input: boardName,
    run: (context, choice) => boardItems(openBoard(context, choice)),
    route: { at: 'GET /board', takes: boardName },
  }),

  /** Every read and write behind one `action`, so that a model has one tool to learn. */
  request: operation({
    input: requestInput,
    run: (context, request) => answerRequest(openBoard(context, { board: request.board || undefined }), request),
    route: { at: 'POST /board' },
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
      value: z._default(z.string(), ''),
      base: text,
      ifRevision: z.optional(z.number()),
      once: text,
    }),
    run(context, request) {
      const open = openBoard(context, request);
      return once(open, request.once && [request.once, request.key, request.value], () =>
        undoable(open, (board) => answerRequest(board, request)),
      );
    },
    route: { at: 'POST /board/change' },
  }),

  entry: operation({
    input: z.strictObject({
      action: z.enum(['add', 'change', 'remove', 'move']),
      board: z.string(),
      key: z.string(),
      ...{ id: text, text, base: text, before: text, ifMovedAt: text, ifPutAt: text, once: text },
    }),
    run: (context, request) => changeEntry(openBoard(context, request), request),
    route: { at: 'POST /board/entry' },
  }),

  undo: operation({
    input: undoSchema,
    run: (context, undo) => undoWrite(openBoard(context, undo), undo),
    route: { at: 'POST /board/undo' },
  }),

  setAside: operation({
    input: z.strictObject({ file: z.string() }),
    who: { person: 'set a damaged line aside' },
    run: (context, { file }) => setAsideLine(context, file),
    route: { at: 'POST /board/set-aside' },
  }),
};

type LineOptions = RevisionGuard & { about?: string; whose?: Owner; popOn?: string };

interface Pop {
  (key: string): string | null;
  /** Waits for an entry, and gives null on a time-out or an abort. */
  (key: string, options: Waiting & { wait: true }): Promise<string | null>;
}

/** A script's options for a write, of which it may give `names`. */
function writeOptions(options: LineOptions | undefined, ...names: (keyof LineOptions)[]): PutOptions {
  const { ifRevision, ...words } = mappingIn(knownOptions(options, names)) as LineOptions;
  return { ifRevision, ...checkedArguments(z.object({ about: text, whose: text, popOn: text }), words) };
}

/** These give plain values where `request` gives what a command prints, and a missing line is no error to them. */
export function boardMethods(run: Run, choice: BoardChoice) {
  const on = <T>(work: (board: OpenBoard) => T): T => run((context) => work(openBoard(context, choice)));
  const pop = (key: string, options?: Waiting & { wait?: boolean }) =>
    on((board) => {
      if (!knownOptions(options, ['wait', 'timeoutMs', 'signal'])?.wait) return popEntry(board, key) ?? null;
      return popWhenThere(board, key, options ?? {}).then((entry) => entry ?? null);
    });
  return {
    put: (key: string, value: string, options?: LineOptions): Item =>
      on((board) => putLine(board, key, value, writeOptions(options, 'about', 'whose', 'popOn', 'ifRevision'))),
    get: (key: string, fallback: string = ''): string => on((board) => heldItem(board, key)?.value ?? fallback),
    held: (key: string): Item | null => on((board) => heldItem(board, key)),
    items: (): Item[] =>
      on((board) => {
        const { items, unreadable } = boardItems(board);
        for (const each of unreadable) board.context.warn(describeUnreadable(each));
        return items;
      }),
    /** False if there was no such line. */
    drop: (key: string, options?: RevisionGuard): boolean =>
      on((board) => dropLine(board, key, writeOptions(options, 'ifRevision').ifRevision)),
    moves: (key: string, to: string, options?: RevisionGuard): Item =>
      on((board) => moveLine(board, key, to, writeOptions(options, 'ifRevision').ifRevision)),
    push: (key: string, text: string, options?: { popOn?: string }): Item =>
      on((board) => pushEntry(board, key, text, writeOptions(options, 'popOn'))),
    pop: pop as Pop,
    /** Returns a function that stops watching. The process stays alive until then. */
    watch: (watcher: (movement: Movement) => unknown): (() => void) => on((board) => watchBoard(board, watcher)),
  };
}
