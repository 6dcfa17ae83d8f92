import { type BoardRow, type EntryChange, type EntryChanged, whyNotWritable } from '../../board/line';
import { cut, rowOf } from '../../text/visible';
import { asking, type Call, type Offer, type Offered, type Outcome, replacing, undoBy } from '../action';
import { entryRef, lineRef } from '../subject';

const MOST_QUOTED = 40;

function quoted(text: string): string {
  return `“${cut(rowOf(text), MOST_QUOTED)}”`;
}

/** `undo` is what `board.change` gave. */
function lineOutcome(verb: string, { key }: BoardRow, undo: object): Outcome {
  const undone = (): Outcome => ({ text: `Undone: “${key}” is as it was.` });
  return { text: `${verb} “${key}”.`, undo: undoBy({ operation: 'board.undo', input: undo }, undone) };
}

/** A line that is one value, or a new one. With `base`, a write refuses to replace what the person has not seen. */
const edit: Offer = ({ line, entry, ref }, { once }) => {
  if (!line || entry || line.entries) return undefined;
  const { board, key, value, revision } = line;
  return {
    name: 'edit',
    keys: ['enter'],
    label: 'Save',
    hint: 'edit',
    role: 'words',
    operation: 'board.change',
    input: { action: 'put', board, key, once, ...(revision > 0 ? { base: value } : { ifRevision: 0 }) },
    prompt: { field: 'value', label: key, hint: 'save', initial: value },
    whyNot: whyNotWritable(line, 'user'),
    outcome: (undo: object) => ({ ...lineOutcome('Saved', line, undo), shows: ref }),
  };
};

const drop: Offer = ({ line, entry }) => {
  if (!line || entry || line.revision === 0) return undefined;
  const { board, key, revision } = line;
  return {
    name: 'drop',
    keys: ['d'],
    label: 'Drop the line',
    hint: 'drop',
    operation: 'board.change',
    input: { action: 'drop', board, key, ifRevision: revision },
    whyNot: whyNotWritable(line, 'user'),
    confirmation: { ...asking(`Drop the line “${key}”?`), isLight: true },
    outcome: (undo: object) => lineOutcome('Dropped', line, undo),
  };
};

function entryCall({ board, key }: BoardRow, change: Omit<EntryChange, 'key'>): Call {
  return { operation: 'board.entry', input: { board, key, ...change } };
}

function goneWords(text: string): Outcome {
  return { text: `${quoted(text)} was gone already: an agent may have taken it.`, isWarning: true };
}

const add: Offer = ({ line }, { once }) =>
  line && {
    name: 'add',
    about: lineRef(line),
    keys: ['a', 'enter'],
    label: 'Add the entry',
    hint: 'add an entry',
    role: 'reply',
    ...entryCall(line, { action: 'add', once }),
    prompt: { field: 'text', label: `Add to ${line.key}`, hint: 'add it', isMessage: true },
    whyNot: whyNotWritable(line, 'user'),
    outcome: ({ id }: EntryChanged, _now, text) => ({
      text: `Added ${quoted(text)} to “${line.key}”.`,
      undo: undoBy<EntryChanged>(entryCall(line, { action: 'remove', id, base: text }), ({ isGone }) =>
        isGone ? goneWords(text) : { text: `Undone: ${quoted(text)} is out of “${line.key}” again.` },
      ),
    }),
  };

const onEntry: Offer = ({ line, entry, ref }) => {
  if (!line || !entry) return undefined;
  const { id, text } = entry;
  const ids = line.entries?.map((each) => each.id) ?? [];
  const at = ids.indexOf(id);
  const [named, whyNot] = [`${quoted(text)} in “${line.key}”`, whyNotWritable(line, 'user')];
  const undone = (): Outcome => ({ text: `Undone: ${named} is as it was.` });
  const move = (way: string, key: string, before: string | undefined, isAtEnd: boolean): Offered => ({
    name: way,
    keys: [key],
    label: `Move ${way}`,
    hint: way,
    ...entryCall(line, { action: 'move', id, before }),
    whyNot: whyNot ?? (isAtEnd ? `It can go no further ${way}.` : undefined),
    outcome: ({ wasBefore, movedAt }: EntryChanged) => ({
      text: `Moved ${named} ${way}.`,
      undo: undoBy(entryCall(line, { action: 'move', id, before: wasBefore, ifMovedAt: movedAt }), undone),
    }),
  });
  const change: Offered = {
    name: 'edit',
    keys: ['enter'],
    label: 'Save',
    hint: 'edit',
    role: 'words',
    ...entryCall(line, { action: 'change', id, base: text }),
    prompt: { field: 'text', label: line.key, hint: 'save', initial: text },
    whyNot,
    outcome: (_changed, _now, typed) => ({
      text: `Saved ${quoted(typed)} in “${line.key}”.`,
      shows: ref,
      undo: undoBy(entryCall(line, { action: 'change', id, base: typed, text }), undone),
    }),
  };
  const remove: Offered = {
    name: 'remove',
    keys: ['d'],
    label: 'Remove',
    ...entryCall(line, { action: 'remove', id, base: text }),
    whyNot,
    confirmation: { ...asking(`Remove ${quoted(text)}?`), isLight: true },
    outcome({ isGone, wasBefore, putAt }: EntryChanged) {
      const putBack = entryCall(line, { action: 'add', text, before: wasBefore, ifPutAt: putAt, once: `${ref} back` });
      const isBack = (added: EntryChanged): Outcome => ({
        text: `Undone: ${quoted(text)} is back in “${line.key}”.`,
        shows: entryRef(line, added),
        follows: replacing({ id }, added),
      });
      return isGone ? goneWords(text) : { text: `Removed ${named}.`, undo: undoBy(putBack, isBack) };
    },
  };
  return [change, remove, move('up', '<', ids[at - 1], at < 1), move('down', '>', ids[at + 2], at === ids.length - 1)];
};

export const BOARD_ACTIONS = [edit, onEntry, add, drop];
