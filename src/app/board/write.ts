import type { Line } from '../../../schemas/board';
import type { Write } from '../../../schemas/stamp';
import { entriesOf, withOrder } from '../../domain/board/entries';
import {
  assertFits,
  assertMayWrite,
  assertRevision,
  checkedName,
  emptyLine,
  type Item,
  itemOf,
  liveLines,
  nameForNewLine,
  type PutOptions,
  revisionOf,
  wholeValue,
  withEntry,
  withPopOn,
  withValue,
} from '../../domain/board/line';
import { messageOf, NeedsError, orNothing, Refused } from '../../domain/errors';
import { fingerprint } from '../../domain/hash';
import { timeAfter, WEEK } from '../../domain/time';
import { removeFile } from '../../store/files/write';
import { LINES } from '../../store/kinds/all';
import { foldersOf } from '../../store/kinds/kind';
import { type StampedCollection, update, withCollection } from '../../store/records/update';
import { setAside } from '../../store/sync/reconcile';
import { type WaitOptions, waitFor } from '../../system/files/poll';
import { StateFolder } from '../../system/state/folder';
import type { Context } from '../context/context';
import { type Action, announceChange } from './announce';
import { assertNotLeased, leaseEntry } from './pop';
import { findLine, type Lines, noSuchLine, type OpenBoard, readLines } from './read';

/** Gives the line's next content, or nothing to leave it. `lines` is the whole board. */
export type Edit = (line: Line, write: Write, lines: Lines, name: string) => Line | undefined;

/** Stores the key of each line that is shown as "todo (2)", or dropping "todo" would rename that line to "todo". */
function saveShownKeys({ context, side }: OpenBoard, collection: StampedCollection<Line>, lines: Lines): void {
  for (const { name, key } of liveLines(lines.records).filter(({ key, line }) => key !== line.key)) {
    update(collection, name, { by: side, now: context.now() }, (current) => current && { ...current, key });
  }
}

/** A line that takes a key starts above every line that may have had it, so that an old `ifRevision` cannot match. */
function revisionBaseIn({ records }: Lines, action: Action): Pick<Line, 'revisionBase'> {
  const earlier = [...records.values()].filter((line) => action === 'move' || line.dropped || line.revisionBase);
  if (earlier.length === 0) return {};
  return { revisionBase: earlier.reduce((most, line) => Math.max(most, revisionOf(line)), 0) };
}

/** One change is one write of one file, under the board's lock. It gives nothing where nothing was written. */
export function change(
  board: OpenBoard,
  action: Action,
  typedKey: string,
  edit: Edit,
  ifRevision?: number,
): Line | undefined {
  const { context, side } = board;
  const key = checkedName(typedKey, 'key');
  const creates = action === 'put' || action === 'push';
  if (ifRevision !== undefined && !Number.isInteger(ifRevision))
    throw new NeedsError('usage', 'The revision must be a whole number.', "Give the item's revision.");
  if (!creates && !ifRevision && !findLine(readLines(board), key)) return undefined;
  const work = (collection: StampedCollection<Line>): Line | undefined => {
    const lines = collection.readAll();
    const found = findLine(lines, key);
    assertRevision(key, found?.line, ifRevision);
    if (!found && !creates) return undefined;
    if (found) assertMayWrite(found.line, side);
    saveShownKeys(board, collection, lines);
    const places = [...lines.records.values()].map(({ placedAt }) => placedAt);
    let next: Line | undefined;
    const name = found?.name ?? nameForNewLine(lines.records, key);
    const written = update(collection, name, { by: side, now: context.now() }, (current, write) => {
      const line =
        found && current ? current : emptyLine(board.name, key, side, timeAfter(context.now(), places), write);
      const takesKey = !found || action === 'move';
      next = edit({ ...line, by: side, ...(takesKey && revisionBaseIn(lines, action)) }, write, lines, name);
      if (next && action !== 'drop') assertFits(next);
      return next;
    });
    if (next && written) board.onWrite?.(found?.line, written);
    return next && written;
  };
  const line = withCollection(context.store, LINES, work, board.folder);
  if (line) announceChange(board, action, line);
  return line;
}

function checkedText(text: unknown, what: string): string {
  if (typeof text === 'string') return text;
  throw new NeedsError('usage', `The ${what} must be text.`, 'Pass a string.');
}

export function checkedEntry(text: unknown): string {
  const entry = checkedText(text, 'entry');
  if (entry.trim() === '') throw new NeedsError('usage', 'The entry is empty.', 'Give it some text.');
  return entry;
}

export function putLine(board: OpenBoard, key: string, value: string, options: PutOptions = {}): Item {
  const text = checkedText(value, 'value');
  const { base } = options;
  const edit: Edit = (line, write, _lines, name) => {
    const put = withPopOn(withValue(line, text, write, options), options.popOn);
    if (base === undefined) return put;
    const own = base === wholeValue(line) ? line : { ...line, pushed: [] };
    if (![base, text].includes(wholeValue(own)))
      throw new Refused(`The line "${line.key}" has changed since you began.`, 'Read it again, then save.');
    assertNotLeased(board, name, entriesOf(own));
    return own === line ? put : withOrder({ ...put, pushed: line.pushed }, write);
  };
  return itemOf(change(board, 'put', key, edit, options.ifRevision) as Line);
}

export function pushEntry(board: OpenBoard, key: string, text: string, { popOn }: PutOptions = {}): Item {
  const entry = checkedEntry(text);
  return itemOf(change(board, 'push', key, (line, write) => withPopOn(withEntry(line, entry, write), popOn)) as Line);
}

/** A request whose answer was lost is sent again. With the same `token`, which has the caller's word and what was sent, it gets the first answer, and writes nothing. */
export function once<Result>({ context }: OpenBoard, token: unknown, write: () => Result): Result {
  if (!token) return write();
  const [answers, name] = [new StateFolder<Result>(context.env, 'board-writes'), fingerprint(token)];
  const known = answers.read(name);
  if (known) return known;
  answers.expire(({ mtimeMs }) => mtimeMs < Date.now() - WEEK);
  const result = write();
  orNothing(() => answers.write(name, result));
  return result;
}

/** A server's reply hands the entry over. For any other caller, returning it does. */
export function popEntry(board: OpenBoard, key: string): string | undefined {
  const { afterReply, warn } = board.context;
  const leased = leaseEntry(board, key);
  if (!leased) return undefined;
  if (!afterReply) leased.settle(true);
  afterReply?.((isSent) => {
    try {
      leased.settle(isSent);
    } catch (error) {
      warn(`An entry of "${key}" was handed over, but stays on the board: ${messageOf(error)}`);
    }
  });
  return leased.entry;
}

export function popWhenThere(board: OpenBoard, key: string, options: WaitOptions): Promise<string | undefined> {
  return waitFor(board.context.store, [board.folder], () => popEntry(board, key), options);
}

/** False if there was no such line. */
export function dropLine(board: OpenBoard, key: string, ifRevision?: number): boolean {
  const edit: Edit = (line, write, _lines, name) => {
    // A screen's drop can be undone, which would bring back an entry that was handed over meanwhile.
    if (board.onWrite) assertNotLeased(board, name, entriesOf(line));
    return { ...withValue(line, '', write), dropped: true };
  };
  return change(board, 'drop', key, edit, ifRevision) !== undefined;
}

export function dropExisting(board: OpenBoard, key: string, ifRevision?: number): { key: string; dropped: true } {
  if (!dropLine(board, key, ifRevision)) throw noSuchLine(board, key);
  return { key: key.trim(), dropped: true };
}

export function moveLine(board: OpenBoard, key: string, typedTo: string, ifRevision?: number): Item {
  const to = checkedName(typedTo, 'key');
  const edit: Edit = (line, _write, lines) => {
    if (to !== line.key && findLine(lines, to)) {
      const message = `The line "${to}" exists, and a move never overwrites one.`;
      throw new Refused(message, 'Drop it first, or pick another key.');
    }
    return { ...line, key: to };
  };
  const moved = change(board, 'move', key, edit, ifRevision);
  if (!moved) throw noSuchLine(board, key);
  return itemOf(moved);
}

/** Moves a damaged line's file to `conflicts/`, which frees its key. A peer's sound copy comes with the next sync. */
export function setAsideLine({ store }: Context, file: string): { file: string } {
  const gone = new NeedsError('not-found', `${file} is not a damaged line.`, 'It may have been mended meanwhile.');
  const folder = foldersOf(LINES, [store]).find((each) => file.startsWith(`${each}/`));
  if (!folder) throw gone;
  const work = (lines: StampedCollection<Line>): void => {
    const damaged = lines.readAll().damaged.find((each) => each.file === file);
    if (!damaged) throw gone;
    const hint = 'Check its permissions, or let it finish downloading.';
    if (!damaged.bytes) throw new Refused(`${file} cannot be opened, so no copy can be kept.`, hint);
    setAside(lines.store, file, damaged);
    removeFile(lines.store, file);
  };
  withCollection(store, LINES, work, folder);
  return { file };
}
