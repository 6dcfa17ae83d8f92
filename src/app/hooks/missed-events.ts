import { isAnswer } from '../../domain/sessions/standing-waits';
import type { SessionEvent } from '../../domain/sessions/transitions';
import type { Environment } from '../../system/programs/run';
import { forgetMissedEvents, type Hidden, noteMissedEvent } from '../../system/state/notes';

/** The waits that are over once this event has come. A tool's event, or a prompt that no person wrote, proves nothing. */
function endedBy(event: SessionEvent, isScript: boolean): Hidden[] {
  if ((isScript && event.type === 'report') || event.type === 'end' || isAnswer(event)) return ['dialog', 'question'];
  // A subagent's dialog outlasts its parent's turn.
  return event.type === 'turn-end' && !event.turn.tasks?.length ? ['dialog'] : [];
}

export function noteTaken(
  env: Environment,
  root: string | undefined,
  sessionId: string,
  event: SessionEvent,
  isScript = false,
): void {
  forgetMissedEvents(env, root, sessionId, endedBy(event, isScript));
}

/** A session that has ended waits for nothing, whether or not its end was recorded. */
export function noteLost(env: Environment, root: string | undefined, sessionId: string, event: SessionEvent): void {
  const mayAsk =
    event.type === 'turn-end' || event.type === 'report' || (event.type === 'dialog' && event.dialog.unanswered);
  if (event.type === 'end') noteTaken(env, root, sessionId, event);
  else if (event.type !== 'none') noteMissedEvent(env, root, sessionId, mayAsk ? 'question' : 'dialog');
}

/** For an event that could not be read, of which `start` is all that we have. One that names a tool came in mid-turn. */
export function noteUnread(env: Environment, root: string | undefined, start: string): void {
  const sessionId = /"session_?id"\s*:\s*"([^"]{1,200})"/i.exec(start)?.[1] ?? '';
  noteMissedEvent(env, root, sessionId, /"tool_?name"\s*:/i.test(start) ? 'dialog' : 'question');
}
