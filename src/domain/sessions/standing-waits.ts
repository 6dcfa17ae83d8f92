import type { AgentProcess, Session, Wait } from '../../../schemas/session';
import { same } from '../hash';
import { iso, millis, timeAfter } from '../time';
import { withLastTurn } from './conversation';
import { endsOnQuestion, keptMessage } from './message';
import {
  dialogsOf,
  type EventContext,
  type SessionEvent,
  transition,
  withDialogs,
  withOutcome,
  withoutVerdict,
} from './transitions';

// A wait ends only when we know that it was answered. `transition` takes each event for the next step of the one
// conversation that the person leads. This file keeps from it the waits about which an event says nothing.

export interface Circumstances extends EventContext {
  /** The sender, where it is a second process with the session's id and the record follows the first. */
  guest?: AgentProcess | undefined;
  /** The person has dealt with the question without a prompt: by a dismissal, or on the need that it was about. */
  isQuestionSettled(): boolean;
}

export function isAnswer(event: SessionEvent): boolean {
  return event.type === 'prompt' && (event.isFromPerson || event.reply !== undefined);
}

function outlasts(dialog: Wait, event: SessionEvent, { guest, liveStatus }: Circumstances): boolean {
  if (event.type === 'dialog-closed' || event.type === 'dialog-released') return false;
  if (!same(dialog.process, guest)) return true;
  if (event.type === 'end') return false;
  if (dialog.unanswered) return !isAnswer(event) && !(event.type === 'dialog' && event.dialog.unanswered);
  // A teammate in a pane of its own goes on whatever the turn of its lead does.
  const isTeammates = event.type === 'turn-end' && dialog.subagent && !dialog.tool;
  if (!isTeammates && event.type !== 'start' && (event.type !== 'prompt' || isAnswer(event))) return false;
  const live = liveStatus();
  return !live?.status || live.status === 'waiting' || live.at < millis(dialog.since);
}

function keepingDialogs(session: Session, event: SessionEvent, circumstances: Circumstances): Session {
  const { guest, now } = circumstances;
  const all = dialogsOf(session);
  const aside = all.filter((dialog) => outlasts(dialog, event, circumstances));
  const exposed = all.filter((dialog) => !aside.includes(dialog));
  const rest = aside.length === 0 ? session : withDialogs(session, exposed);
  const next = transition(rest, event, circumstances);
  if (next === rest && event.type !== 'answers') return session;
  const answered = event.type === 'answers' ? event.questions : [];
  const kept = aside
    .map((dialog) => ({ ...dialog, unanswered: dialog.unanswered?.filter((id) => !answered.includes(id)) }))
    .filter(({ unanswered }) => unanswered?.length !== 0);
  const reached = dialogsOf(next).map((dialog) => (all.includes(dialog) ? dialog : { ...dialog, process: guest }));
  const open = [...kept, ...reached].sort((a, b) => millis(a.since) - millis(b.since));
  return withDialogs(open.length < all.length ? { ...next, dialogEndedAt: iso(now) } : next, open);
}

/** Its last turn ended on a question, or may have. */
function hasQuestion({ state, wait, isUnread, awaitsVerdict }: Session): boolean {
  return awaitsVerdict === true || (state === 'waiting' && (isUnread === true || wait?.type === 'turn'));
}

function questionStands(session: Session, event: SessionEvent, { isQuestionSettled }: Circumstances): boolean {
  const hasEnded = event.type === 'end' || (event.type === 'report' && event.state === 'ended');
  if (!hasQuestion(session) || hasEnded || isAnswer(event) || event.type === 'answers') return false;
  // Any other event is of a turn whose prompt we missed, unless something but the person could have started one.
  if (event.type !== 'prompt' && event.type !== 'start' && !session.sideTurn && !session.other) return false;
  return event.type === 'tool-start' || event.type === 'tool-end' || !isQuestionSettled();
}

function sideTurnAfter({ sideTurn }: Session, event: SessionEvent): Session['sideTurn'] {
  if (event.type === 'turn-end') return { isRunning: false, message: keptMessage(event.turn.text) };
  if (event.type === 'report') return { isRunning: false, message: keptMessage(event.text) || sideTurn?.message };
  if (event.type === 'start') return { ...sideTurn, isRunning: false };
  const isWork = event.type === 'prompt' || (event.type === 'tool-end' && !event.call.subagent);
  return isWork ? { ...sideTurn, isRunning: true } : sideTurn;
}

/** The session after an event. It is the very same object where the event changes nothing. */
export function afterEvent(stored: Session, event: SessionEvent, circumstances: Circumstances): Session {
  // The provider's verdict on the turn before would come too late.
  const session = event.type === 'turn-end' && stored.awaitsVerdict ? withoutVerdict(stored) : stored;
  const next = keepingDialogs(session, event, circumstances);
  if (questionStands(session, event, circumstances)) {
    const { state, since, wait, after, isUnread, awaitsVerdict, message } = session;
    const sideTurn = sideTurnAfter(session, event);
    const kept = { ...next, state, since, wait, after, isUnread, awaitsVerdict, message, sideTurn };
    return same(kept, stored) ? stored : kept;
  }
  // A teammate's message starts a turn with no prompt.
  const mayGoOn = event.type === 'turn-end' && (event.turn.mayGoOn || event.turn.tasks?.length);
  return mayGoOn ? { ...next, sideTurn: { isRunning: false } } : next;
}

/** After the end of a side turn. Where that asks something new, the session waits for an answer to both. */
export function withSideTurnJudged(session: Session, waits: boolean, now: number): Session {
  const [earlier, later = ''] = [session.wait?.text ?? session.message ?? '', session.sideTurn?.message];
  // A "yes" could be taken for the answer to any closing question, whatever the turn check says.
  if (!waits && !endsOnQuestion(later)) return session;
  const asked = { ...withLastTurn(session, false), sideTurn: { isRunning: false } };
  if (earlier.endsWith(later)) return asked;
  const message = keptMessage(`${earlier.replace(later, '')}\n\n${later}`);
  return withOutcome({ ...asked, since: timeAfter(now, [session.since]), message }, 'waiting');
}
