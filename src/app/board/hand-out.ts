import type { Reply } from '../../../schemas/reply';
import { entriesIn } from '../../domain/board/line';
import { messageOf } from '../../domain/errors';
import { mayHandOut } from '../../domain/sessions/work';
import type { Context } from '../context/context';
import { takeEntry } from './pop';
import { findLine, type OpenBoard, openBoard, readLines } from './read';

// An entry that goes to a session as the person's reply. It stays on the board until that reply is delivered.

type Place = NonNullable<Reply['entry']>;

/** A session's hook delivers the reply, but the act is the person's. */
function boardOf(context: Context, { board }: Place): OpenBoard {
  return openBoard({ ...context, caller: { ...context.caller, role: 'person' } }, { board });
}

/** Nothing where it is gone, or where the person may not take it for a session on `host`. */
export function entryToHandOut(context: Context, place: Place, host: string): { text: string } | undefined {
  const line = findLine(readLines(boardOf(context, place)), place.key)?.line;
  if (!line || !mayHandOut(line, host)) return undefined;
  return entriesIn(line).entries?.find(({ id }) => id === place.id);
}

/** The reply has been delivered, so a failure here is only told of. */
export function takeHandedOut(context: Context, place: Place): void {
  try {
    takeEntry(boardOf(context, place), place.key, place.id);
  } catch (error) {
    context.warn(`An entry that was handed out is still on the board: ${messageOf(error)}`);
  }
}
