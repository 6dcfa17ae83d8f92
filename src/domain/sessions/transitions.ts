import type { DialogContent } from '../../../schemas/dialog';
import type { AgentState, AnsweredCall, Session, Wait } from '../../../schemas/session';
import { fingerprint, same } from '../hash';
import { HOUR, iso, millis, SECOND, timeAfter } from '../time';
import { unreadTurnsOf, withLastMessage, withLastTurn, withRequest, withTurnsRead } from './conversation';
import { keptMessage, redactedStart } from './message';

export type CallDigests = Pick<Wait, 'subject' | 'input'>;
/** `keyed` is added to an event whose session has a masked dialog, and is never stored. */
export type ToolCall = Pick<Wait, 'tool' | 'subagent'> & CallDigests & { keyed?: CallDigests };
export type Dialog = Pick<Wait, 'type' | 'text' | 'options' | 'id' | 'isPlan' | 'isHeld' | 'whyNotHeld' | 'isHidden'> &
  Pick<Wait, 'unanswered'> &
  ToolCall;

export interface TurnEnd {
  text: string;
  /** The last message could not be found, so the turn may have ended on a question. */
  isTextMissing?: boolean;
  /** What runs in the background; undefined where the client does not say. */
  tasks: { command?: string; description?: string }[] | undefined;
  hasCrons: boolean;
  /** The prompts that its schedule will send. */
  scheduledPrompts?: string[];
  /** Its client may start the next turn by itself, and report no prompt. */
  mayGoOn?: boolean;
}

/** What a client's own events say of how to start the session again. */
export interface Settings {
  transcript?: string;
  permissionMode?: string;
}

interface Prompt {
  text: string;
  settings?: Settings;
  isFromPerson: boolean;
  /** The client has not said who wrote it, so it is no person's if it is one of the session's scheduled prompts. */
  mayBeScheduled?: boolean;
  /** The person's reply, where no person wrote the prompt but its hook has passed one on. */
  reply?: string | undefined;
  /** It is a reply from the inbox, which a plugin or a server has spoken as the user. */
  isSpoken?: boolean;
  /** For a client whose events alone name the file that contains its live status. */
  statusFile?: string;
}

/** What a hook event means, whichever client sent it. */
export type SessionEvent =
  | { type: 'none' }
  | { type: 'start'; followsClear: boolean; settings?: Settings }
  | ({ type: 'prompt' } & Prompt)
  /** The person has answered these questions, of forms beside which the turn goes on. */
  | { type: 'answers'; questions: string[] }
  /** With `mayBeElsewhere` the notice can be about another session, so the live status may overrule it. */
  | { type: 'dialog'; dialog: Dialog; mayBeElsewhere?: boolean }
  /** From the hook that waits on a dialog: the dialog has ended, or it stays open and the hook has stopped waiting. */
  | { type: 'dialog-closed'; id: string; answered?: Pick<AnsweredCall, 'denied' | 'picks'> }
  | { type: 'dialog-released'; id: string; why: string }
  | { type: 'notice-answered' }
  | { type: 'tool-start'; call: ToolCall }
  /** `picked` has a form's answer to each question. With no tool named, all calls of that agent have ended. */
  | { type: 'tool-end'; call: ToolCall; picked?: string[] | undefined }
  /** The client refused a call by itself, and asked nobody. */
  | { type: 'refusal'; call: ToolCall; asked: string; reason: string }
  | { type: 'subagent-end'; subagent: string }
  /** A second process with the session's id has ended, and the first goes on. */
  | { type: 'guest-end' }
  | { type: 'turn-end'; turn: TurnEnd }
  | { type: 'report'; state: AgentState; text: string; isInterrupt?: boolean; limit?: Session['limit'] }
  | { type: 'end'; isReplaced: boolean };

/** One open dialog of a session, as `status` lists it. */
export interface DialogRow {
  /** Null where the client told us only that there is one. */
  id: string | null;
  type: DialogContent['type'];
  since: string;
  /** The start of what it asks, masked. With an id, it comes from the dialog's own record. */
  text: string;
  answerable: boolean;
  /** Why it cannot be answered from the inbox. */
  why: string | null;
  /** Present where other open dialogs ask the same in the same project. They all have this value. */
  group?: string;
}

const NOT_TOLD = 'its client has not said what it asks';

/** Oldest first. The record stores the newest in `dialog`, and the others in `earlierDialogs`. */
export function dialogsOf({ earlierDialogs = [], dialog }: Pick<Session, 'dialog' | 'earlierDialogs'>): Wait[] {
  return dialog ? [...earlierDialogs, dialog] : [];
}

export function withDialogs(session: Session, dialogs: Wait[]): Session {
  const { dialog: _newest, earlierDialogs: _earlier, ...rest } = session;
  return {
    ...rest,
    ...(dialogs.length > 0 && { dialog: dialogs.at(-1) }),
    ...(dialogs.length > 1 && { earlierDialogs: dialogs.slice(0, -1) }),
  };
}

export function isSameCall(open: ToolCall, call: ToolCall): boolean {
  const agrees = (key: 'tool' | keyof CallDigests): boolean => !open[key] || !call[key] || open[key] === call[key];
  const hasSame = (key: keyof CallDigests): boolean => agrees(key) || open[key] === call.keyed?.[key];
  return open.subagent === call.subagent && agrees('tool') && hasSame('subject') && hasSame('input');
}

/**
 * The digests of a masked dialog are keyed, and start with this. With a plain digest of the exact text, a reader of the
 * store could test guesses at what is masked.
 */
export const KEYED = 'keyed-';

/** A client announces one dialog up to three times. Two that each have a waiting hook are different dialogs, though. */
export function isSameDialog(open: Wait, dialog: Dialog): boolean {
  if (!open.tool) return !open.subagent || open.subagent === dialog.subagent;
  return isSameCall(open, dialog) && open.text === dialog.text && !(open.isHeld && dialog.isHeld);
}

export function picksDigest(picks: readonly string[]): string {
  return fingerprint(picks, 8);
}

export function dialogRowOf(wait: Wait): DialogRow {
  const { id, type, isPlan, since, text, isHeld, whyNotHeld = NOT_TOLD, group } = wait;
  const answerable = id !== undefined && isHeld === true;
  return {
    id: id ?? null,
    type: type === 'form' ? 'form' : isPlan ? 'plan' : 'permission',
    since,
    text,
    answerable,
    why: answerable ? null : whyNotHeld,
    ...(typeof group === 'string' && { group }),
  };
}

/** What turn check makes of a turn's end. */
export type TurnOutcome = 'waiting' | 'working' | 'parked' | 'done' | 'unread';

export interface EventContext {
  now: number;
  /** What the client itself says, and since when. Asked only where it matters. */
  liveStatus(): { status: 'busy' | 'waiting' | 'idle' | undefined; at: number } | undefined;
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

export function isDialog(wait: Wait | undefined): boolean {
  return wait?.type === 'dialog' || wait?.type === 'form';
}

export function waitOf(session: Session): Wait | undefined {
  return session.dialog ?? ownWaitOf(session);
}

function nextTime(session: Session, now: number): string {
  return timeAfter(now, [session.since, session.dialog?.since]);
}

type DialogTest = (dialog: Wait) => unknown;
type EventOf<Type> = SessionEvent & { type: Type };

/** Enters a new state, and clears all that belonged to the old one. Only the dialogs that `keeps` picks stay open. */
function entering(session: Session, state: AgentState, now: number, keeps: DialogTest = () => false): Session {
  const { wait, after, awaitsVerdict, isUnread, message, isReplaced, answeredCalls, sideTurn, ...rest } = session;
  const { limit, wasStopped, ...kept } = rest;
  const since = nextTime(session, now);
  const turn = state === 'running' && !isTurnRunning(session) ? since : session.turn;
  return withDialogs({ ...kept, state, since, turn }, dialogsOf(session).filter(keeps));
}

/** By its record alone. The client's live status may know better. */
export function isTurnRunning({ state, sideTurn }: Session): boolean {
  return state === 'running' || sideTurn?.isRunning === true;
}

function running(session: Session, now: number): Session {
  return session.state === 'running' && !session.limit
    ? session
    : entering(session, 'running', now, (dialog) => dialog.subagent ?? dialog.unanswered);
}

function replacing(session: Session, old: Wait, next: Wait): Session {
  const open = dialogsOf(session);
  return withDialogs(session, open.with(open.indexOf(old), next));
}

/** An announcement that names no tool adds nothing to an open dialog. A later one may add the dialog's record. */
function withDialog(session: Session, dialog: Dialog, now: number): Session {
  const open = dialogsOf(session);
  if (!dialog.tool && open.some(({ subagent }) => !dialog.subagent || subagent === dialog.subagent)) return session;
  const known = open.find((each) => isSameDialog(each, dialog));
  if (known?.tool && (!dialog.id || (known.isHeld && !dialog.isHeld))) return session;
  if (known) return replacing(session, known, { ...dialog, since: known.since, placement: known.placement });
  const base = dialog.subagent || !dialog.tool ? session : running(session, now);
  // A denied call never ran, so the same call asked again is another one.
  const answeredCalls = base.answeredCalls?.filter((call) => !call.denied || !isSameCall(call, dialog));
  return withDialogs({ ...base, answeredCalls }, [...dialogsOf(base), { ...dialog, since: nextTime(base, now) }]);
}

/** Closes the dialogs that `closes` picks. With `now` the turn goes on from then, unless all were a subagent's. */
function closing(session: Session, closes: DialogTest, now?: number): Session {
  const closed = dialogsOf(session).filter(closes);
  if (closed.length === 0) return session;
  const open = dialogsOf(session).filter((dialog) => !closed.includes(dialog));
  const next = withDialogs(session, open);
  if (now === undefined || closed.every(({ subagent }) => subagent)) return next;
  return { ...running(next, now), since: nextTime(session, now) };
}

function afterClosed(session: Session, { id, answered }: EventOf<'dialog-closed'>, now: number): Session {
  const dialog = dialogsOf(session).find((each) => each.id === id);
  const next = closing(session, (each) => each === dialog, answered && now);
  if (!dialog || !answered) return next;
  const { tool, subject, input, subagent } = dialog;
  const call = { id, tool, subject, input, subagent, ...answered };
  return { ...next, answeredCalls: [...(next.answeredCalls ?? []), call] };
}

function afterReleased(session: Session, id: string, whyNotHeld: string): Session {
  const dialog = dialogsOf(session).find((each) => each.id === id);
  if (!dialog) return session;
  const { isHeld, isHidden, ...released } = dialog;
  return replacing(session, dialog, { ...released, whyNotHeld });
}

/** Tools run side by side, and a subagent's beside its parent's: only the call that a dialog is about ends it. */
function afterTool(session: Session, call: ToolCall, hasEnded: boolean, { now, mayNeverShow }: EventContext): Session {
  const matching = <T extends ToolCall>(all: T[] = []): T[] =>
    hasEnded
      ? all
          .filter((each) => !(each.tool || each.subagent) || isSameCall(each, call))
          .slice(0, call.tool ? 1 : undefined)
      : [];
  // Of two calls that look the same, the one that has been answered is the one that ran.
  const answered = matching(session.answeredCalls);
  const answeredCalls = session.answeredCalls?.filter((each) => !answered.includes(each));
  const base = answered.length > 0 ? { ...session, answeredCalls } : session;
  if (!session.dialog) return call.subagent && session.state ? base : running(base, now);
  const ended = answered.length > 0 && call.tool ? [] : matching(dialogsOf(session));
  return closing(base, (dialog) => ended.includes(dialog) || mayNeverShow(dialog), call.subagent ? undefined : now);
}

/** A client turns busy just before the hook of a new turn's prompt. */
const TURN_STARTS_WITHIN = 2 * SECOND;

/** Whether a prompt came in mid-turn, or after an end that fired no hook. Nothing where the client does not say. */
function hasStayedBusy({ liveStatus, now }: EventContext): boolean | undefined {
  const live = liveStatus();
  return live?.status && live.status !== 'idle' && live.at < now - TURN_STARTS_WITHIN;
}

function afterPrompt(session: Session, event: EventOf<'prompt'>, eventContext: EventContext): Session {
  // A prompt that is typed over a dialog is only queued. After Esc, which may fire no hook, it is a new turn.
  if (session.dialog && eventContext.liveStatus()?.status === 'waiting')
    return session.sideTurn ? { ...session, sideTurn: undefined } : session;
  const located = event.statusFile ? { ...session, statusFile: event.statusFile } : session;
  const entered = entering(located, 'running', eventContext.now, ({ subagent, isHeld }) => subagent && isHeld);
  const said = event.isFromPerson ? event.text : event.reply;
  const isSameTurn = isTurnRunning(session) && (hasStayedBusy(eventContext) ?? said === undefined);
  const next = { ...entered, turn: isSameTurn ? session.turn : entered.since };
  if (said === undefined) return next;
  const wasInterrupted = event.isFromPerson ? undefined : next.wasInterrupted;
  // A reply may have been written before the last turn ended.
  const isTyped = event.isFromPerson && !event.isSpoken;
  return withRequest({ ...(isTyped ? withTurnsRead(next) : next), wasInterrupted }, session, said, next.since);
}

const MOST_REFUSALS = 5;

function afterRefusal(session: Session, { call, asked, reason }: EventOf<'refusal'>, now: number): Session {
  const [text, why] = [redactedStart(asked, 500), redactedStart(reason, 500)];
  const refusal = { at: iso(now), tool: call.tool ?? '', text, reason: why };
  return { ...session, refused: [...(session.refused ?? []), refusal].slice(-MOST_REFUSALS) };
}

function afterReport(session: Session, { state, text, limit }: EventOf<'report'>, now: number): Session {
  const message = keptMessage(text) || undefined;
  const isSame = session.state === state && session.message === message && same(session.limit, limit);
  if (isSame && !session.dialog && !session.isUnread) return session;
  // A subagent in the background outlives its parent's failed turn.
  const goesOn = ({ subagent }: Wait): unknown => subagent && (state === 'failed' || state === 'waiting');
  const next = { ...entering(session, state, now, goesOn), message, limit };
  if (state === 'finished') return withLastMessage(next);
  return state === 'waiting'
    ? { ...next, wait: { type: 'report', since: next.since, text: message ?? '', options: [] } }
    : next;
}

/** A session that we have started again after a crash. The question that ended its last turn still stands. */
export function restarted(session: Session, now: number): Session {
  return ownWaitOf(session)?.type === 'turn' ? withDialogs(session, []) : entering(session, 'idle', now);
}

/** After the person's stop has ended its turn, of which no hook may tell. */
export function stopped(session: Session, now: number): Session {
  if (session.sideTurn?.isRunning) return withDialogs({ ...session, sideTurn: { isRunning: false } }, []);
  return { ...(session.state === 'running' ? entering(session, 'idle', now) : session), wasStopped: true };
}

const STOP_SETTLES_IN = 3 * SECOND;

/** A question that goes unanswered, or work that never came back, is left to be read. */
function withOpenTurnUnread(session: Session): Session {
  const isOpen = session.state === 'waiting' || session.after === 'working' || session.awaitsVerdict;
  return isOpen ? withLastTurn(session, true) : session;
}

/** The very same object where the event changes nothing. `afterEvent` calls it, and guards the waits that stand. */
export function transition(session: Session, event: SessionEvent, eventContext: EventContext): Session {
  const { now } = eventContext;
  switch (event.type) {
    case 'none':
      // A session that has sent nothing else is recorded all the same, and shows as unknown.
      return session.stamp ? session : { ...session };
    case 'start':
      return { ...entering(session, 'idle', now), wasInterrupted: undefined };
    case 'prompt':
      return afterPrompt(session, event, eventContext);
    case 'answers':
      return running(session, now);
    case 'dialog':
      if (event.mayBeElsewhere && (eventContext.liveStatus()?.status ?? 'waiting') !== 'waiting') return session;
      return withDialog(session, event.dialog, now);
    case 'notice-answered':
      return closing(session, ({ tool, subagent }) => !tool && !subagent);
    case 'dialog-closed':
      return afterClosed(session, event, now);
    case 'dialog-released':
      return afterReleased(session, event.id, event.why);
    case 'tool-start':
    case 'tool-end':
      // The call that a stop has cut short may still report its end.
      if (session.wasStopped && now < millis(session.since) + STOP_SETTLES_IN) return session;
      return afterTool(session, event.call, event.type === 'tool-end', eventContext);
    case 'refusal':
      return afterRefusal(session, event, now);
    case 'guest-end':
      return closing(session, () => true);
    case 'subagent-end':
      return closing(session, ({ subagent }) => subagent && subagent === event.subagent);
    case 'turn-end': {
      const outlastsTurn = ({ subagent }: Wait): unknown => subagent && event.turn.tasks?.length !== 0;
      const prompts = event.turn.scheduledPrompts ?? [];
      const scheduledPrompts = prompts.length > 0 ? prompts.map((prompt) => fingerprint(prompt)) : undefined;
      const message = keptMessage(event.turn.text);
      return withLastMessage({ ...entering(session, 'finished', now, outlastsTurn), message, scheduledPrompts });
    }
    case 'report':
      return afterReport(event.isInterrupt ? { ...session, wasInterrupted: true } : session, event, now);
    case 'end':
      // A client may report one end several times.
      if (session.state === 'ended' && !session.dialog && !event.isReplaced) return session;
      return {
        ...entering(withOpenTurnUnread(session), 'ended', now),
        isReplaced: event.isReplaced || undefined,
      };
  }
}

/** A finished turn, with its verdict. The wait is as old as the turn's end, however late the verdict. */
export function withOutcome(finished: Session, outcome: TurnOutcome): Session {
  const marked = withLastTurn(finished, outcome === 'done' || outcome === 'parked');
  const { after: _after, awaitsVerdict: _awaits, wait: _standby, isUnread, ...judged } = marked;
  if (outcome === 'unread') return { ...judged, state: 'waiting', isUnread: true };
  const session: Session = isUnread ? { ...judged, state: 'finished' } : judged;
  if (outcome !== 'waiting') return outcome === 'done' ? session : { ...session, after: outcome };
  const { message: text = '', ...rest } = session;
  return { ...rest, state: 'waiting', wait: { type: 'turn', since: session.since, text, options: [] } };
}

/** After this long without a verdict, the wait that `builtin` found is shown. A later verdict still replaces it. */
const STANDBY_SHOWN_AFTER = 20 * SECOND;

/** A turn that waits for a provider's verdict. It keeps the wait that `builtin` found, in case none comes. */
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

export const ENDED_SHOWN_FOR = HOUR;

/** Its record says that it ended too long ago to be listed, and left nothing open or unread. */
export function hasLongEnded(session: Session, now: number): boolean {
  const { state, since, dialog, awaitsVerdict } = session;
  const isOver = state === 'ended' && millis(since) <= now - ENDED_SHOWN_FOR;
  return isOver && !dialog && !awaitsVerdict && unreadTurnsOf(session).length === 0;
}
