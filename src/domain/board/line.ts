import { type Line, OWNERS, type Owner, type Side } from '../../../schemas/board';
import { LIMITS } from '../../../schemas/limits';
import type { Write } from '../../../schemas/stamp';
import { NeedsError, Refused } from '../errors';
import { fingerprint } from '../hash';
import { lineMerger } from '../merge/mergers';
import { by } from '../order';
import { checkedWord } from '../text/words';
import { millis } from '../time';
import { entriesOf, entryIdOf, isQueue } from './entries';

export interface Item {
  key: string;
  value: string;
  about: string;
  whose: Owner;
  at: string;
  by: Side;
  /** Rises with every change to the line, also one that a sync brings. A line that is not there has 0. */
  revision: number;
  popOn?: string;
}

export function wholeValue({ value, pushed }: Line): string {
  return [...(value === '' ? [] : [value]), ...pushed.map(({ text }) => text)].join('\n');
}

/**
 * The sum of all writers' counts. One writer's count would not do, as two hosts can give their writes the same
 * number.
 */
export function revisionOf(line: Line): number {
  return Object.values(lineMerger.prepare(line).stamp.vector).reduce(
    (sum, count) => sum + count,
    line.revisionBase ?? 0,
  );
}

export function assertRevision(key: string, line: Line | undefined, expected: number | undefined): void {
  const revision = line ? revisionOf(line) : 0;
  if (expected === undefined || expected === revision) return;
  const now = line ? `is at revision ${revision}, not ${expected}` : 'is gone';
  throw new Refused(
    `The line "${key}" ${now}: it has changed since you read it.`,
    'Read it again, then make the change.',
  );
}

export function assertMayPop({ key, popOn }: Line, host: string): void {
  if (popOn && popOn !== host)
    throw new Refused(`Only ${popOn} may pop the line "${key}".`, 'Pop it there, or use a line of your own.');
}

export function itemOf(line: Line): Item {
  const { key, about, whose, by, popOn } = line;
  return {
    key,
    value: wholeValue(line),
    about,
    whose,
    at: line.stamp?.at ?? line.placedAt,
    by,
    revision: revisionOf(line),
    ...(popOn && { popOn }),
  };
}

export function checkedName(text: string, what: 'key' | 'board name'): string {
  const name = typeof text === 'string' ? text.trim() : '';
  if (name !== '' && !/[\n\r\u0085\u2028\u2029]/.test(name)) return name;
  throw new NeedsError('usage', `A ${what} must be one line of text, and not empty.`, 'Use a short one, such as todo.');
}

export function mayWrite(whose: Owner, side: Side): boolean {
  return whose === 'both' || whose === side;
}

export function whyNotWritable({ key, whose }: Pick<Line, 'key' | 'whose'>, side: Side): string | undefined {
  if (mayWrite(whose, side)) return undefined;
  return `The line "${key}" is the ${whose}'s, and ${side === 'user' ? 'you' : 'the flow'} may not write it.`;
}

export function assertMayWrite(line: Line, side: Side): void {
  const whyNot = whyNotWritable(line, side);
  if (whyNot) throw new Refused(whyNot, 'Read it, and write on a line of your own.');
}

export function assertFits(line: Line): void {
  const parts = [wholeValue(line), line.key + line.about];
  if (parts.every((text) => Buffer.byteLength(text) <= LIMITS.boardLineBytes)) return;
  const message = 'The line would be over the limit of 256 KiB in a board line.';
  throw new NeedsError('usage', message, 'Keep long text in a file, and put its path on the board.');
}

export function emptyLine(board: string, key: string, by: Side, placedAt: string, write: Write): Line {
  const put = { ...write, popped: 0 };
  return { board, key, value: '', pushed: [], about: '', whose: 'both', by, dropped: false, placedAt, put };
}

export interface PutOptions {
  about?: string | undefined;
  whose?: string | undefined;
  /** Empty lets any host pop again. */
  popOn?: string | undefined;
  ifRevision?: number | undefined;
  /** The value that an editor began from. The put is refused where that has changed, and keeps what was pushed since. */
  base?: string | undefined;
}

export function withPopOn(line: Line, popOn: string | undefined): Line {
  return popOn === undefined ? line : { ...line, popOn: popOn.trim() || undefined };
}

export function withValue(line: Line, value: string, write: Write, { about, whose }: PutOptions = {}): Line {
  const owner = whose === undefined ? line.whose : checkedWord(whose, OWNERS, 'The owner');
  const [put, order] = [{ ...write, popped: 0 }, line.order && { at: write.at, ids: [] }];
  return { ...line, value, pushed: [], order, put, about: about ?? line.about, whose: owner };
}

export function withEntry(line: Line, text: string, write: Write): Line {
  return { ...line, pushed: [...line.pushed, { text, ...write }] };
}

/** A line as the status lists it. */
export interface BoardRow extends Item {
  board: string;
  /** Present where the line is a queue, and not one value. */
  entries?: { id: string; text: string }[];
}

export function entriesIn(stored: Line): Pick<BoardRow, 'entries'> {
  if (!isQueue(stored)) return {};
  // A write finds a line that was edited by hand with new ids, so those are the ones to show.
  return {
    entries: entriesOf(lineMerger.prepare(stored)).map((entry) => ({ id: entryIdOf(entry), text: entry.text })),
  };
}

/** A change to one entry of a queue. */
export interface EntryChange {
  action: 'add' | 'change' | 'remove' | 'move';
  key: string;
  id?: string | undefined;
  text?: string | undefined;
  /** The entry's text as it was read. */
  base?: string | undefined;
  /** The id of the entry to go above. Without one, it goes last. */
  before?: string | undefined;
  /** Refuses a move where the last one was not made at this time. */
  ifMovedAt?: string | undefined;
  /** Refuses an add where the line has been put or dropped since this time. */
  ifPutAt?: string | undefined;
  /** Any word of the caller's. A second `add` with it adds nothing. */
  once?: string | undefined;
}

export const ENTRY_IS_GONE = 'That entry is gone: an agent may have taken it, or written the line anew.';

export interface EntryChanged {
  id: string;
  /** There was no such entry to remove. */
  isGone?: true;
  /** The id of the entry that followed it. */
  wasBefore?: string | undefined;
  movedAt?: string | undefined;
  putAt?: string;
}

/** A line that has not been dropped. `name` is its file's. */
export interface LiveLine {
  name: string;
  line: Line;
  /** The key to show. It gets a number if an older line has the same key, as after moves on two machines. */
  key: string;
}

export function liveLines(lines: ReadonlyMap<string, Line>): LiveLine[] {
  const oldestFirst = by<[string, Line]>(
    ([, line]) => millis(line.placedAt),
    ([name]) => name,
  );
  const live = [...lines].filter(([, line]) => !line.dropped).sort(oldestFirst);
  const own = new Set(live.map(([, line]) => line.key));
  const given = new Set<string>();
  return live.map(([name, line]) => {
    let { key } = line;
    for (let number = 2; given.has(key) || (key !== line.key && own.has(key)); number++)
      key = `${line.key} (${number})`;
    given.add(key);
    return { name, line, key };
  });
}

/**
 * The file name for a new line. It is derived from the key, so that two machines which add the same line
 * write the same record. A line keeps its file when its key changes.
 */
export function nameForNewLine(lines: ReadonlyMap<string, Line>, key: string): string {
  for (let attempt = 0; ; attempt++) {
    const name = fingerprint([key, attempt]);
    const line = lines.get(name);
    if (!line || (line.dropped && line.key === key)) return name;
  }
}
