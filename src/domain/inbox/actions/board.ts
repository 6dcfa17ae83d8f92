import { whyNotWritable } from '../../board/line';
import { type Offer, undoBy } from '../action';

/** What `board.change` gives. It is also the input of `board.undo`. */
interface Change {
  ifRevision: number;
}

const MERGED = ', merged with what had changed meanwhile';

const edit: Offer = ({ line, ref }) =>
  line && {
    name: 'edit',
    keys: ['enter'],
    label: 'Edit',
    operation: 'board.change',
    // With `base`, the write keeps what was pushed or popped while the person typed.
    input: { action: 'put', board: line.board, key: line.key, base: line.value },
    prompt: { field: 'value', label: line.key, hint: 'save', initial: line.value },
    whyNot: whyNotWritable(line, 'user'),
    outcome: (change: Change) => ({
      text: `Wrote “${line.key}”${line.revision > 0 && change.ifRevision > line.revision + 1 ? MERGED : ''}.`,
      shows: ref,
      undo: undoBy({ operation: 'board.undo', input: change }),
    }),
  };

const drop: Offer = ({ line }) => {
  if (!line) return undefined;
  const { board, key, revision } = line;
  const question = `Drop the line “${key}”?`;
  return {
    name: 'drop',
    keys: ['d'],
    label: 'Drop the line',
    hint: 'drop',
    operation: 'board.change',
    input: { action: 'drop', board, key, ifRevision: revision },
    whyNot: whyNotWritable(line, 'user'),
    confirmation: { question, brief: question, isLight: true },
    outcome: (change: Change) => ({
      text: `Dropped “${key}”.`,
      undo: undoBy({ operation: 'board.undo', input: change }, () => ({ text: `Put back “${key}”.` })),
    }),
  };
};

export const BOARD_ACTIONS = [edit, drop];
