import type { Line } from '../../../schemas/board';
import type { Write } from '../../../schemas/stamp';
import { liveLines, nameForNewLine } from '../../domain/board/layout';
import {
  assertFits,
  assertMayWrite,
  checkedName,
  emptyLine,
  type Item,
  itemOf,
  type PutOptions,
  withEntry,
  withoutFirstEntry,
  withValue,
} from '../../domain/board/line';
import { NeedsError, Refused } from '../../domain/errors';
import { timeAfter } from '../../domain/time';
import { type WaitOptions, waitFor } from '../../store/files/watch';
import { LINES } from '../../store/kinds/board';
import { type StampedCollection, update, withCollection } from '../../store/records/update';
import type { Context } from '../context/context';
import { announce } from '../events/announce';
import { findLine, itemAt, type Lines, noSuchLine, type OpenBoard, openBoard, readLines } from './read';

type Action = 'put' | 'push' | 'pop' | 'drop' | 'move';
/** Gives the line's next content, or nothing to leave it. `lines` is the whole board. */
type Edit = (line: Line, write: Write, lines: Lines) => Line | undefined;

const MOST_KEY_IN_EVENT = 200;

/** Saves keys shown as "todo (2)". Otherwise dropping "todo" would hand its key to the other line. */
function saveShownKeys({ context, side }: OpenBoard, collection: StampedCollection<Line>, lines: Lines): void {
  for (const { name, key } of liveLines(lines.records).filter(({ key, line }) => key !== line.key)) {
    update(collection, name, { by: side, now: context.now() }, (current) => current && { ...current, key });
  }
}

/** One change is one write of one file, under the board's lock. It gives nothing where nothing was written. */
function change(board: OpenBoard, action: Action, typedKey: string, edit: Edit): Line | undefined {
  const { context, side } = board;
  const key = checkedName(typedKey, 'key');
  const creates = action === 'put' || action === 'push';
  if (!creates && !findLine(readLines(board), key)) return undefined;
  const work = (collection: StampedCollection<Line>): Line | undefined => {
    const lines = collection.readAll();
    const found = findLine(lines, key);
    if (!found && !creates) return undefined;
    if (found) assertMayWrite(found.line, side);
    saveShownKeys(board, collection, lines);
    const places = [...lines.records.values()].map(({ placedAt }) => placedAt);
    let next: Line | undefined;
    const name = found?.name ?? nameForNewLine(lines.records, key);
    const written = update(collection, name, { by: side, now: context.now() }, (current, write) => {
      const line =
        found && current ? current : emptyLine(board.name, key, side, timeAfter(context.now(), places), write);
      next = edit({ ...line, by: side }, write, lines);
      if (next && creates) assertFits(next);
      return next;
    });
    return next && written;
  };
  const line = withCollection(context.store, LINES, work, board.folder);
  if (line)
    announce(context, 'board.changed', {
      board: board.name,
      key: line.key.slice(0, MOST_KEY_IN_EVENT),
      action,
      by: side,
    });
  return line;
}

function checkedText(text: unknown, what: string): string {
  if (typeof text === 'string') return text;
  throw new NeedsError('usage', `The ${what} must be text.`, 'Pass a string.');
}

export function putLine(board: OpenBoard, key: string, value: string, options: PutOptions = {}): Item {
  const text = checkedText(value, 'value');
  return itemOf(change(board, 'put', key, (line, write) => withValue(line, text, write, options)) as Line);
}

export function pushEntry(board: OpenBoard, key: string, text: string): Item {
  if (checkedText(text, 'entry').trim() === '')
    throw new NeedsError('usage', 'The entry is empty.', 'Give it some text.');
  return itemOf(change(board, 'push', key, (line, write) => withEntry(line, text, write)) as Line);
}

export function popEntry(board: OpenBoard, key: string): string | undefined {
  let entry: string | undefined;
  change(board, 'pop', key, (line) => {
    const taken = withoutFirstEntry(line);
    entry = taken?.entry;
    return taken?.rest;
  });
  return entry;
}

export function popWhenThere(board: OpenBoard, key: string, options: WaitOptions): Promise<string | undefined> {
  const attempt = (): string | undefined => {
    // Reads before it locks, so that an idle wait writes nothing.
    const line = findLine(readLines(board), checkedName(key, 'key'))?.line;
    if (line) assertMayWrite(line, board.side);
    return line && withoutFirstEntry(line) && popEntry(board, key);
  };
  return waitFor(board.context.store, [board.folder], attempt, options);
}

/** False if there was no such line. */
export function dropLine(board: OpenBoard, key: string): boolean {
  return change(board, 'drop', key, (line, write) => ({ ...withValue(line, '', write), dropped: true })) !== undefined;
}

export function moveLine(board: OpenBoard, key: string, typedTo: string): Item {
  const to = checkedName(typedTo, 'key');
  const moved = change(board, 'move', key, (line, _write, lines) => {
    if (to !== line.key && findLine(lines, to)) {
      const message = `The line "${to}" exists, and a move never overwrites one.`;
      throw new Refused(message, 'Drop it first, or pick another key.');
    }
    assertFits({ ...line, key: to });
    return { ...line, key: to };
  });
  if (!moved) throw noSuchLine(board, key);
  return itemOf(moved);
}

/** A line as it is now, if there is one. It throws where this side may not write it. */
export function lineToWrite(
  context: Context,
  line: { board: string | undefined; key: string },
): { board: OpenBoard; item: Item | undefined } {
  const board = openBoard(context, { board: line.board });
  const found = findLine(readLines(board), checkedName(line.key, 'key'));
  if (found) assertMayWrite(found.line, board.side);
  return { board, item: found && itemAt(found) };
}
