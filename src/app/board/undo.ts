// Takes back a screen's write of a whole line.
import * as z from 'zod/mini';
import type { Line } from '../../../schemas/board';
import type { Write } from '../../../schemas/stamp';
import { entriesOf, pushedBefore, withOrder } from '../../domain/board/entries';
import { revisionOf, withPopOn, withValue } from '../../domain/board/line';
import { Refused } from '../../domain/errors';
import { uniqueWord } from '../../system/files/atomic-write';
import type { OpenBoard } from './read';
import { change, dropLine, type Edit, once } from './write';

export const undoSchema = /* @__PURE__ */ z.lazy(() => {
  const text = z.string();
  const content = { value: text, entries: z.array(text), about: text, whose: text, popOn: z.optional(text) };
  return z.strictObject({
    board: text,
    key: text,
    /** 0 after a drop. Any other undo is refused once the line has changed again, so that no popped entry returns. */
    ifRevision: z.number(),
    /** Missing where the write made the line. */
    before: z.optional(z.strictObject(content)),
    once: z.optional(text),
  });
});

type Undo = z.infer<typeof undoSchema>;
type Content = NonNullable<Undo['before']>;

function contentOf({ value, pushed, about, whose, popOn }: Line): Content {
  return { value, entries: pushed.map(({ text }) => text), about, whose, popOn };
}

/** Runs one write, and gives its undo. */
export function undoable(board: OpenBoard, write: (board: OpenBoard) => unknown): Undo | undefined {
  let undo: Undo | undefined;
  const onWrite = (before: Line | undefined, after: Line): void => {
    const guard = after.dropped ? { ifRevision: 0, once: uniqueWord() } : { ifRevision: revisionOf(after) };
    undo = { board: board.name, key: after.key, ...guard, before: before && contentOf(before) };
  };
  write({ ...board, onWrite });
  return undo;
}

function withContent(line: Line, content: Content, write: Write, later: Line['pushed'] = []): Line {
  const { value, entries, about, whose, popOn } = content;
  const put = withPopOn(withValue(line, value, write, { about, whose }), popOn);
  const texts = entries.map((text) => ({ text }));
  return withOrder({ ...put, pushed: [...pushedBefore(write, texts, write), ...later] }, write);
}

/** It leaves the entries that are still there as they are, so that another host's pop of one still counts. */
function restored(line: Line, before: Content, write: Write): Line {
  const kept = line.pushed.slice(0, before.entries.length);
  if (!before.entries.every((text, at) => kept[at]?.text === text)) return withContent(line, before, write);
  const anew = withContent(line, { ...before, entries: [] }, write, kept);
  return line.value === before.value ? { ...anew, put: line.put, order: line.order } : anew;
}

/** What was written to the key of a dropped queue goes after the entries that come back. Two values are never joined. */
function putBack(line: Line, before: Content, write: Write): Line {
  if (line.value !== '' && before.entries.length === 0 && !before.value.trim().includes('\n'))
    throw new Refused(
      `The line "${line.key}" has a new value by now. It was: ${before.value}`,
      'Edit the line instead.',
    );
  const putSince = entriesOf({ ...line, pushed: [] }).map(({ text }) => text);
  return withContent(line, { ...before, entries: [...before.entries, ...putSince] }, write, line.pushed);
}

export function undoWrite(board: OpenBoard, { key, ifRevision, before, once: token }: Undo): { key: string } {
  return once(board, token, () => {
    if (!before) dropLine(board, key, ifRevision);
    else {
      const edit: Edit = (line, write, { records }, name) => ({
        ...(token ? putBack : restored)(line, before, write),
        placedAt: records.get(name)?.placedAt ?? line.placedAt,
      });
      change(board, 'put', key, edit, token ? undefined : ifRevision);
    }
    return { key };
  });
}
