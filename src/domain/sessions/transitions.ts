import type { AgentState, Session, Wait } from '../../../schemas/session';
import { millis, SECOND, timeAfter } from '../time';
import type { Dialog, SessionEvent, ToolCall } from './event';
import { excerptOf, redactedStart } from './excerpt';

/** What turn check makes of a turn's end. */
export type TurnOutcome = 'waiting' | 'working' | 'parked' | 'done' | 'unread';

export interface EventContext {
  now: number;
  /** The client itself says that a dialog is on screen. Asked only where it matters. */
  dialogIsOnScreen(): boolean;
  /** The client announces this dialog even where it never shows it. */
  mayNeverShow(dialog: Dialog): boolean;
}

/** When the session last changed. A verdict, a dismissal and a published health carry this time, and lapse when it moves. */
export function reportedAt(session: Session): string {
  return session.dialog?.since ?? session.since;
}

/** The session's own wait, leaving aside any dialog that is open over it. */
export function ownWaitOf({ state, wait }: Session): Wait | undefined {
  return state === 'waiting' ? wait : undefined;
}

export function waitOf(session: Session): Wait | undefined {
  return session.dialog ?? ownWaitOf(session);
}

function nextTime(session: Session, now: number): string {
  return timeAfter(now, [session.since, session.dialog?.since]);
}

/** A new state clears all that belonged to the old one, and with it any placement. */
function entering(session: Session, state: AgentState, now: number): Session {
  const { wait, dialog, after, awaitsVerdict, isUnread, message, isReplaced, ...kept } = session;
  return { ...kept, state, since: nextTime(session, now) };
}

function running(session: Session, now: number): Session {
  return session.state === 'running' && !session.dialog ? session : entering(session, 'running', now);
}

function isSameCall(open: ToolCall, call: ToolCall): boolean {
  const agrees = (key: 'tool' | 'subject'): boolean => !open[key] || !call[key] || open[key] === call[key];
  return agrees('tool') && agrees('subject');
}

/** A client announces one dialog up to three times. An announcement that names no tool never replaces one that does. */
function withDialog(session: Session, dialog: Dialog, now: number): Session {
  const open = session.dialog;
  if (open && !dialog.tool) return session;
  if (open && !open.tool) return { ...session, dialog: { ...dialog, since: open.since } };
  if (open && open.subagent === dialog.subagent && isSameCall(open, dialog) && open.text === dialog.text)
    return session;
  const base = dialog.subagent || !dialog.tool ? session : running(session, now);
  return { ...base, dialog: { ...dialog, since: nextTime(base, now) } };
}

function withoutDialog({ dialog: _dialog, ...session }: Session): Session {
  return session;
}

/** Tools run side by side, and a subagent's beside its parent's: only the call that a dialog is about ends it. */
function afterTool(session: Session, call: ToolCall, hasEnded: boolean, { now, mayNeverShow }: EventContext): Session {
  const { dialog } = session;
  if (!dialog) return call.subagent && session.state ? session : running(session, now);
  const isItsCall = !dialog.tool || (dialog.subagent === call.subagent && isSameCall(dialog, call));
  if (!mayNeverShow(dialog) && !(hasEnded && isItsCall)) return session;
  return dialog.subagent || call.subagent ? withoutDialog(session) : running(session, now);
}

function afterPrompt(session: Session, event: SessionEvent & { type: 'prompt' }, eventContext: EventContext): Session {
  // A prompt that is typed over a dialog is only queued. After Esc, which fires no hook, it is a new turn.
  if (session.dialog && eventContext.dialogIsOnScreen()) return session;
  const next = entering(session, 'running', eventContext.now);
  return event.isFromPerson ? { ...next, request: redactedStart(event.text.trim(), 1000) } : next;
}

function afterReport(session: Session, state: AgentState, text: string, now: number): Session {
  const message = excerptOf(text) || undefined;
  if (session.state === state && session.message === message && !session.dialog && !session.isUnread) return session;
  const next = { ...entering(session, state, now), message };
  return state === 'waiting'
    ? { ...next, wait: { type: 'report', since: next.since, text: message ?? '', options: [] } }
    : next;
}

/** The session after an event. It is the very same object where the event changes nothing. */
export function afterEvent(session: Session, event: SessionEvent, eventContext: EventContext): Session {
  const { now } = eventContext;
  switch (event.type) {
    case 'none':
      // A session that has sent nothing else is recorded all the same, and shows as unknown.
      return session.stamp ? session : { ...session };
    case 'start':
      return entering(session, 'idle', now);
    case 'prompt':
      return afterPrompt(session, event, eventContext);
    case 'dialog':
      return withDialog(session, event.dialog, now);
    case 'notice-answered':
      return session.dialog && !session.dialog.tool ? withoutDialog(session) : session;
    case 'tool-start':
    case 'tool-end':
      return afterTool(session, event.call, event.type === 'tool-end', eventContext);
    case 'subagent-end':
      return event.subagent && session.dialog?.subagent === event.subagent ? withoutDialog(session) : session;
    case 'turn-end': {
      const dialog = session.dialog?.subagent && event.turn.tasks?.length !== 0 ? session.dialog : undefined;
      return { ...entering(session, 'finished', now), message: excerptOf(event.turn.text), dialog };
    }
    case 'report':
      return afterReport(session, event.state, event.text, now);
    case 'end':
      return { ...entering(session, 'ended', now), isReplaced: event.isReplaced || undefined };
  }
}

/** A finished turn, with its verdict. The wait is as old as the turn's end, however late the verdict. */
export function withOutcome(finished: Session, outcome: TurnOutcome): Session {
  const { after: _after, awaitsVerdict: _awaits, wait: _standby, isUnread, ...judged } = finished;
  if (outcome === 'unread') return { ...judged, state: 'waiting', isUnread: true };
  const session: Session = isUnread ? { ...judged, state: 'finished' } : judged;
  if (outcome !== 'waiting') return outcome === 'done' ? session : { ...session, after: outcome };
  const { message: text = '', ...rest } = session;
  return { ...rest, state: 'waiting', wait: { type: 'turn', since: session.since, text, options: [] } };
}

/** After this long without a verdict, the wait that `builtin` found is shown. A later verdict still replaces it. */
const STANDBY_SHOWN_AFTER = 20 * SECOND;

/** A turn that waits for a provider's verdict. It keeps the wait that `builtin` found, in case no verdict ever comes. */
export function awaitingVerdict(finished: Session, meanwhile: TurnOutcome, standby: TurnOutcome): Session {
  return {
    ...withOutcome(finished, standby === 'unread' ? standby : meanwhile),
    awaitsVerdict: true,
    wait: withOutcome(finished, standby).wait,
  };
}

export function isVerdictOverdue({ awaitsVerdict, since }: Session, now: number, limit: number): boolean {
  return awaitsVerdict === true && now - millis(since) >= limit;
}

/** The session as it stands once its verdict is overdue, so that no ask depends on a `tick` to be seen. */
export function withStandbyVerdict(session: Session, now: number): Session {
  return isVerdictOverdue(session, now, STANDBY_SHOWN_AFTER) ? withoutVerdict(session) : session;
}

/** The turn as `builtin` judged it. */
export function withoutVerdict(session: Session): Session {
  if (session.isUnread) return withOutcome(session, 'unread');
  return withOutcome(session, session.wait ? 'waiting' : (session.after ?? 'done'));
}
