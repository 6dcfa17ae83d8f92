import * as z from 'zod/mini';
import { OWNERS } from '../../schemas/board';
import { subStateInputSchema } from '../../schemas/substates';
import { boardItems, existingItem, heldItem, noSuchLine, openBoard } from '../app/board/read';
import { dropLine, moveLine, popEntry, pushEntry, putLine } from '../app/board/write';
import type { Context } from '../app/context/context';
import { changeSet } from '../app/substates/change';
import { type SetView, showSet } from '../app/substates/read';
import { NeedsError } from '../domain/errors';
import { checkedArguments } from '../domain/shape/validate';
import type { SetChange } from '../domain/substates/changes';

// JSON requests for the board and the sub-states, shared by MCP and the web API.

const text = z.optional(z.string());
const BOARD_READS = ['items', 'get', 'held'] as const;

export const boardRequestSchema = z.strictObject({
  action: z._default(z.enum([...BOARD_READS, 'put', 'push', 'pop', 'drop', 'move']), 'items'),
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

export const setRequestSchema = z.strictObject({
  action: z._default(z.enum(['show', 'set', 'preset', 'add', 'edit', 'remove', 'order', 'clear']), 'show'),
  states: z.optional(z.array(subStateInputSchema)),
  state: z.optional(subStateInputSchema),
  id: text,
  ids: z.optional(z.array(z.string())),
  ifRevision: z.optional(z.number()),
});

/** Returns a getter that throws if a field is missing. */
function requiredFields<Request extends { action: string }>(request: Request) {
  return <Field extends keyof Request & string>(field: Field): NonNullable<Request[Field]> => {
    const value = request[field];
    if (value !== undefined && value !== null) return value;
    throw new NeedsError('usage', `The action "${request.action}" takes "${field}".`, `Add ${field}.`);
  };
}

export function onlyReadsBoard(args: unknown): boolean {
  const { action } = checkedArguments(boardRequestSchema, args);
  return BOARD_READS.some((read) => read === action);
}

/** Gives what the same command prints under `--json`. */
export function answerBoardRequest(context: Context, args: unknown): object {
  const request = checkedArguments(boardRequestSchema, args);
  const board = openBoard(context, { board: request.board || undefined });
  const required = requiredFields(request);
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

export function onlyReadsSet(args: unknown): boolean {
  return checkedArguments(setRequestSchema, args).action === 'show';
}

export function answerSetRequest(context: Context, args: unknown): SetView {
  const request = checkedArguments(setRequestSchema, args);
  const { action, ifRevision } = request;
  const required = requiredFields(request);
  const save = (change: SetChange): SetView => changeSet(context, change, ifRevision);
  switch (action) {
    case 'show':
      return showSet(context);
    case 'preset':
    case 'clear':
      return save({ action });
    case 'set':
      return save({ action, states: required('states') });
    case 'add':
      return save({ action, state: required('state') });
    case 'edit':
      return save({ action, id: required('id'), state: required('state') });
    case 'remove':
      return save({ action, id: required('id') });
    case 'order':
      return save({ action, ids: required('ids') });
  }
}
