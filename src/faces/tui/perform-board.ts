import { dropLine, lineToWrite, putLine } from '../../app/board/write';
import type { Item } from '../../domain/board/line';
import { lineRowId } from './rows';
import { movedOn, revealed } from './selection';
import type { Services } from './services';
import { type Effect, type LineRef, type State, say } from './state';

export function putBack(state: State, line: Item & LineRef, services: Services): State {
  const { board, item } = lineToWrite(services.context, line);
  if (item) return say(state, 'trouble', `Not undone: the board has a new line “${line.key}”.`);
  putLine(board, line.key, line.value, line);
  return say(revealed(services.refreshed(state), lineRowId(board.name, line.key)), 'done', `Put back “${line.key}”.`);
}

export function saveLine(
  state: State,
  { line, value, base }: Effect & { type: 'put-line' },
  services: Services,
): State {
  const { board } = lineToWrite(services.context, line);
  const item = putLine(board, line.key, value, { base });
  const next = revealed(services.refreshed({ ...state, entry: undefined }), lineRowId(board.name, line.key));
  return say(
    next,
    'done',
    `Wrote “${line.key}”${item.value === value ? '' : ', merged with what had changed meanwhile'}.`,
  );
}

export function dropShownLine(
  state: State,
  { line }: Effect & { type: 'drop-line' | 'ask-to-drop' },
  services: Services,
): State {
  const { board, item } = lineToWrite(services.context, line);
  if (item?.revision !== line.revision)
    return say(state, 'trouble', 'Not dropped: the line has changed since it was shown.');
  dropLine(board, line.key, line.revision);
  const next = movedOn(services.refreshed(state), performance.now());
  return say({ ...next, undoable: [...state.undoable, { type: 'drop-line', line }] }, 'done', `Dropped “${line.key}”.`);
}
