// A line as a queue. An entry keeps its id while it is reworded or moved, so a pop on any host takes that very entry.
import type { Line } from '../../../schemas/board';
import type { Write } from '../../../schemas/stamp';
import { by } from '../order';
import { iso, millis } from '../time';

export type Entry = Line['pushed'][number];

/** The write that brought the entry into the line, which names it. */
export function originOf(entry: Write & Pick<Entry, 'from'>): Write & { place?: number } {
  return entry.from ?? entry;
}

export function entryIdOf(entry: Write & Pick<Entry, 'from'>): string {
  const { at, writer, revision, place } = originOf(entry);
  return `${millis(at).toString(36)}.${writer}.${revision}${place === undefined ? '' : `.${place}`}`;
}

/** The lines of what was put, blank ones too, and then what was pushed. */
export function partsOf({ value, put: { at, writer, revision, popped }, pushed }: Line): Entry[] {
  const lines = value === '' ? [] : value.split(/\r?\n/);
  const partAt = (text: string, index: number): Entry => {
    return { text, at, writer, revision, from: { at, writer, revision, place: popped + index } };
  };
  return [...lines.map(partAt), ...pushed];
}

/** The entries of one write, dated just before `next`. Each gets its own millisecond, by which a merge tells it apart. */
export function pushedBefore<Part extends Pick<Entry, 'text'>>(
  next: Pick<Write, 'at'>,
  parts: Part[],
  write: Write,
): (Part & Write)[] {
  return parts.map((part, at) => ({ ...part, ...write, at: iso(millis(next.at) - parts.length + at) }));
}

function hasText({ text }: Entry): boolean {
  return text.trim() !== '';
}

/** Each non-blank line of what was put is an entry, and so is each pushed text, however many lines it has. */
export function entriesOf(line: Line): Entry[] {
  return partsOf(line).filter(hasText);
}

/** False for a line that is one value: empty, or put as one line of text. */
export function isQueue(line: Line): boolean {
  const { length } = entriesOf(line);
  return length > 1 || (length === 1 && (line.pushed.length > 0 || line.put.popped > 0));
}

/**
 * Stores each line of `value` as if this write had pushed it, so that it can change by itself. They count as popped from
 * `value`, so a merge with a copy that still has them there takes ours.
 */
export function withParts(line: Line, write: Write, change: (parts: Entry[]) => Entry[]): Line {
  const lines = pushedBefore(line.pushed[0] ?? write, partsOf({ ...line, pushed: [] }), write);
  const put = { ...line.put, popped: line.put.popped + lines.length };
  return { ...line, value: '', put, pushed: change([...lines, ...line.pushed]) };
}

/** The blank lines above the first entry go with it. */
export function withoutEntry(line: Line, entry: Entry, write: Write): Line {
  const parts = partsOf(line);
  const at = parts.findIndex((part) => entryIdOf(part) === entryIdOf(entry));
  const isFirst = at === parts.findIndex(hasText);
  const lines = line.value === '' ? [] : line.value.split('\n');
  if (at >= lines.length && !isFirst) return { ...line, pushed: line.pushed.toSpliced(at - lines.length, 1) };
  if (at >= lines.length || !isFirst)
    return withParts(line, write, (all) => (isFirst ? all.slice(at + 1) : all.toSpliced(at, 1)));
  return { ...line, value: lines.slice(at + 1).join('\n'), put: { ...line.put, popped: line.put.popped + at + 1 } };
}

/** Records the order of the entries, which a merge would otherwise take from when each was written. */
export function withOrder(line: Line, { at }: Write): Line {
  return line.pushed.length === 0 ? line : { ...line, order: { at, ids: partsOf(line).map(entryIdOf) } };
}

/** In the order of the last move. Entries that it did not know follow, oldest first. */
export function inOrder(entries: Entry[], order: Line['order']): Entry[] {
  const places = new Map(order?.ids.map((id, at) => [id, at]));
  return entries.toSorted(
    by(
      (entry) => places.get(entryIdOf(entry)) ?? places.size,
      (entry) => millis(originOf(entry).at),
      (entry) => originOf(entry).writer,
      (entry) => originOf(entry).revision,
      ({ from }) => from?.place ?? 0,
    ),
  );
}
