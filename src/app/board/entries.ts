// The changes that a screen makes to one entry of a queue. Each can be repeated with no further effect.
import type { Line } from '../../../schemas/board';
import type { Write } from '../../../schemas/stamp';
import { type Entry, entriesOf, entryIdOf, withOrder, withoutEntry, withParts } from '../../domain/board/entries';
import { ENTRY_IS_GONE, type EntryChange, type EntryChanged, withEntry } from '../../domain/board/line';
import { Refused } from '../../domain/errors';
import { assertNotLeased } from './pop';
import type { OpenBoard } from './read';
import { change, checkedEntry, once } from './write';

/** Puts the entry `id` above the one named `before`, or last. Pops take from the top, so above one that is gone is first. */
function placed(line: Line, id: string, before: string | undefined, write: Write): Line {
  const move = (parts: Entry[]): Entry[] => {
    const others = parts.filter((part) => entryIdOf(part) !== id);
    const at = before === undefined ? others.length : others.findIndex((part) => entryIdOf(part) === before);
    return others.toSpliced(Math.max(0, at), 0, ...parts.filter((part) => entryIdOf(part) === id));
  };
  return withOrder(withParts(line, write, move), write);
}

function nextAfter(line: Line, id: string): string | undefined {
  const ids = entriesOf(line).map(entryIdOf);
  return ids[ids.indexOf(id) + 1];
}

function add(board: OpenBoard, { key, text, before, ifPutAt }: EntryChange): EntryChanged {
  const entry = checkedEntry(text);
  let id = '';
  change(board, 'push', key, (line, write) => {
    if (ifPutAt !== undefined && ifPutAt !== line.put.at)
      throw new Refused(`The line "${line.key}" has been written anew, or dropped, since.`, 'Look at it again.');
    id = entryIdOf(write);
    const longer = withEntry(line, entry, write);
    return before === undefined ? longer : placed(longer, id, before, write);
  });
  return { id };
}

/** Gives nothing where the entry is as wanted already. */
function changed(line: Line, entry: Entry, request: EntryChange, write: Write): Line | undefined {
  const { action, base = entry.text, before, ifMovedAt = line.order?.at } = request;
  const id = entryIdOf(entry);
  if (action === 'move') {
    if (nextAfter(line, id) === before) return undefined;
    if (ifMovedAt !== line.order?.at) throw new Refused('Its entries have been moved since.', 'Look at them again.');
    if (before === undefined || entriesOf(line).some((each) => entryIdOf(each) === before))
      return placed(line, id, before, write);
    throw new Refused('The entry that it was to go above is gone.', 'Look at the entries again.');
  }
  const text = action === 'change' ? checkedEntry(request.text) : undefined;
  if (text === entry.text) return undefined;
  if (base !== entry.text) throw new Refused('That entry has been reworded since you read it.', 'Read it again.');
  if (text === undefined) return withoutEntry(line, entry, write);
  return withParts(line, write, (parts) =>
    parts.map((part) => (entryIdOf(part) === id ? { ...part, text, edit: write } : part)),
  );
}

export function changeEntry(board: OpenBoard, request: EntryChange): EntryChanged {
  if (request.action === 'add')
    return once(board, request.once && [request.once, request.key, request.text], () => add(board, request));
  const { action, key, id = '' } = request;
  let result: EntryChanged = { id, isGone: true };
  change(board, 'edit', key, (line, write, _lines, name) => {
    const entry = entriesOf(line).find((each) => entryIdOf(each) === id);
    if (!entry) return undefined;
    if (action !== 'move') assertNotLeased(board, name, [entry]);
    const next = changed(line, entry, request, write);
    result = { id, wasBefore: nextAfter(line, id), movedAt: (next ?? line).order?.at, putAt: line.put.at };
    return next;
  });
  if (result.isGone && action !== 'remove') throw new Refused(ENTRY_IS_GONE, 'Nothing was changed.');
  return result;
}
