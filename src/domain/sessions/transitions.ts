import type { AgentState, Session, Wait } from '../../../schemas/session';
import { millis, SECOND, timeAfter } from '../time';
import { dialogsOf, isSameCall, isSameDialog, withDialogs } from './dialogs';
import type { Dialog, SessionEvent, ToolCall } from './event';
import { keptMessage, redactedStart } from './excerpt';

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

/** A new state clears all that belonged to the old one, and with it any placement, but the dialogs that it `keeps`. */
function entering(
  session: Session,
  state: AgentState,
  now: number,
  keeps: (dialog: Wait) => unknown = () => false,
): Session {
  const { wait, after, awaitsVerdict, isUnread, message, isReplaced, answeredCalls, ...kept } = session;
  return withDialogs({ ...kept, state, since: nextTime(session, now) }, dialogsOf(session).filter(keeps));
}

function running(session: Session, now: number): Session {
  return session.state === 'running' ? session : entering(session, 'running', now, ({ subagent }) => subagent);
}

/** An announcement that names no tool adds nothing to an open dialog. A later one may add the dialog's record. */
function withDialog(session: Session, dialog: Dialog, now: number): Session {
  const open = dialogsOf(session);
  if (open.length > 0 && !dialog.tool) return session;
  const known = open.find((each) => isSameDialog(each, dialog));
  if (known?.tool && (!dialog.id || (known.isHeld && !dialog.isHeld))) return session;
  if (known)
    return withDialogs(
      session,
      open.with(open.indexOf(known), { ...dialog, since: known.since, placement: known.placement }),
    );
  const base = dialog.subagent || !dialog.tool ? session : running(session, now);
  // A denied call never ran, so the same call asked again is another one.
  const answeredCalls = base.answeredCalls?.filter((call) => !call.denied || !isSameCall(call, dialog));
  return withDialogs({ ...base, answeredCalls }, [...dialogsOf(base), { ...dialog, since: nextTime(base, now) }]);
}

/** Where the main agent's last dialog closes, its turn goes on from now. */
function closing(session: Session, closes: (dialog: Wait) => unknown, now?: number): Session {
  const closed = dialogsOf(session).filter(closes);
  if (closed.length === 0) return session;
  const next = withDialogs(
    session,
    dialogsOf(session).filter((dialog) => !closed.includes(dialog)),
  );
  if (now === undefined || closed.every(({ subagent }) => subagent)) return next;
  return { ...running(next, now), since: nextTime(session, now) };
}

function afterClosed(
  session: Session,
  { id, answered }: SessionEvent & { type: 'dialog-closed' },
  now: number,
): Session {
  const dialog = dialogsOf(session).find((each) => each.id === id);
  const next = closing(session, (each) => each === dialog, answered && now);
  if (!dialog || !answered) return next;
  const { tool, subject, subagent } = dialog;
  return { ...next, answeredCalls: [...(next.answeredCalls ?? []), { id, tool, subject, subagent, ...answered }] };
}

function afterReleased(session: Session, id: string, whyNotHeld: string): Session {
  const dialogs = dialogsOf(session);
  if (!dialogs.some((dialog) => dialog.id === id)) return session;
  const released = ({ isHeld, isHidden, ...dialog }: Wait): Wait => ({ ...dialog, whyNotHeld });
  return withDialogs(
    session,
    dialogs.map((dialog) => (dialog.id === id ? released(dialog) : dialog)),
  );
}

/** Tools run side by side, and a subagent's beside its parent's: only the call that a dialog is about ends it. */
function afterTool(session: Session, call: ToolCall, hasEnded: boolean, { now, mayNeverShow }: EventContext): Session {
  const matching = <T extends ToolCall>(all: T[] = []): T[] =>
    hasEnded ? all.filter((each) => !each.tool || isSameCall(each, call)).slice(0, call.tool ? 1 : undefined) : [];
  // Of two calls that look the same, the one that has been answered is the one that ran.
  const answered = matching(session.answeredCalls);
  const answeredCalls = session.answeredCalls?.filter((each) => !answered.includes(each));
  const base = answered.length > 0 ? { ...session, answeredCalls } : session;
  if (!session.dialog) return call.subagent && session.state ? base : running(base, now);
  const ended = answered.length > 0 && call.tool ? [] : matching(dialogsOf(session));
  return closing(base, (dialog) => ended.includes(dialog) || mayNeverShow(dialog), call.subagent ? undefined : now);
}

function afterPrompt(session: Session, event: SessionEvent & { type: 'prompt' }, eventContext: EventContext): Session {
  // A prompt that is typed over a dialog is only queued. After Esc, which fires no hook, it is a new turn.
  if (session.dialog && eventContext.dialogIsOnScreen()) return session;
  const located = event.statusFile ? { ...session, statusFile: event.statusFile } : session;
  const next = entering(located, 'running', eventContext.now, ({ subagent, isHeld }) => subagent && isHeld);
  return event.isFromPerson ? { ...next, request: redactedStart(event.text.trim(), 1000) } : next;
}

function afterReport(session: Session, state: AgentState, text: string, now: number): Session {
  const message = keptMessage(text) || undefined;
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
      return closing(session, ({ tool }) => !tool);
    case 'dialog-closed':
      return afterClosed(session, event, now);
    case 'dialog-released':
      return afterReleased(session, event.id, event.why);
    case 'tool-start':
    case 'tool-end':
      return afterTool(session, event.call, event.type === 'tool-end', eventContext);
    case 'subagent-end':
      return closing(session, ({ subagent }) => subagent && subagent === event.subagent);
    case 'turn-end': {
      const outlastsTurn = ({ subagent }: Wait): unknown => subagent && event.turn.tasks?.length !== 0;
      return { ...entering(session, 'finished', now, outlastsTurn), message: keptMessage(event.turn.text) };
    }
    case 'report':
      return afterReport(session, event.state, event.text, now);
    case 'end':
      // A client may report one end several times.
      if (session.state === 'ended' && !session.dialog && !event.isReplaced) return session;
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
