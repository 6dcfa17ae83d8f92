import * as z from 'zod/mini';
import { noSuchLine, openBoard } from '../../app/board/read';
import { setAsideLine } from '../../app/board/set-aside';
import { type Undo, undoable, undoWrite } from '../../app/board/undo';
import { dropLine, pushEntry, putLine } from '../../app/board/write';
import type { Context } from '../../app/context/context';
import { checkedArguments } from '../../domain/shape/validate';

const text = z.string();
const changeSchema = z.strictObject({
  action: z.enum(['put', 'push', 'drop']),
  board: text,
  key: text,
  value: z._default(text, ''),
  base: z.optional(text),
  ifRevision: z.optional(z.number()),
});
const undoSchema = z.strictObject({
  board: text,
  key: text,
  ifRevision: z.number(),
  before: z.optional(
    z.strictObject({ value: text, entries: z.array(text), about: text, whose: text, popOn: z.optional(text) }),
  ),
});
const setAsideSchema = z.strictObject({ file: text });

export function answerChange(context: Context, body: unknown): Undo {
  const { action, key, value, ...options } = checkedArguments(changeSchema, body);
  const opened = openBoard(context, options);
  const undo = undoable(opened, (board) => {
    if (action === 'drop') return dropLine(board, key, options.ifRevision);
    return action === 'put' ? putLine(board, key, value, options) : pushEntry(board, key, value);
  });
  if (!undo) throw noSuchLine(opened, key);
  return undo;
}

export function answerUndo(context: Context, body: unknown): object {
  const undo = checkedArguments(undoSchema, body);
  undoWrite(openBoard(context, undo), undo);
  return { key: undo.key };
}

export function answerSetAside(context: Context, body: unknown): object {
  const { file } = checkedArguments(setAsideSchema, body);
  setAsideLine(context, file);
  return { file };
}
