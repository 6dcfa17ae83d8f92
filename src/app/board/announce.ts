import type { Line } from '../../../schemas/board';
import { announce } from '../events/events';
import { type OpenBoard, refreshers } from './read';

export type Action = 'put' | 'push' | 'pop' | 'drop' | 'move' | 'edit';

const MOST_KEY_IN_EVENT = 200;

export function announceChange({ context, name, side }: OpenBoard, action: Action, line: Line): void {
  const event = { board: name, key: line.key.slice(0, MOST_KEY_IN_EVENT), action, by: side };
  announce(context, 'board.changed', action === 'pop' ? { ...event, sessionId: context.caller.sessionId } : event);
  for (const refresh of refreshers) refresh();
}
