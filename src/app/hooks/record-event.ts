import type { AgentProcess, Session } from '../../../schemas/session';
import { clientNamed } from '../../clients/all';
import { locateProcess } from '../../clients/common/hook-protocol';
import { fingerprint, same } from '../../domain/hash';
import { afterEvent } from '../../domain/sessions/standing-waits';
import { dialogsOf, KEYED, type SessionEvent } from '../../domain/sessions/transitions';
import { checkoutOf, projectAndBranch } from '../../system/programs/git';
import type { Context } from '../context/context';
import { changeSession, newSession, peekSession, readSession, type SessionChange } from '../sessions/records';
import { noteLost, noteTaken } from './missed-events';

const later = {
  dialogs: () => require('../dialogs/records') as typeof import('../dialogs/records'),
  followUp: () => require('./follow-up') as typeof import('./follow-up'),
  standing: () => require('./standing') as typeof import('./standing'),
};

interface Sender {
  sessionId: string;
  agent: string;
  /** The agent's process, where it names one. */
  pid?: number | undefined;
}

/** The event with what only the session's record can tell of it. */
function inLightOf(context: Context, session: Session, event: SessionEvent): SessionEvent {
  if (event.type === 'prompt' && event.mayBeScheduled && session.scheduledPrompts?.includes(fingerprint(event.text)))
    return { ...event, isFromPerson: false };
  // A masked dialog's digests are keyed, so the end of its call needs such digests to match it.
  const calls = [...dialogsOf(session), ...(session.answeredCalls ?? [])];
  if (!('call' in event) || !calls.some(({ subject, input }) => (input ?? subject)?.startsWith(KEYED))) return event;
  return { ...event, call: { ...event.call, keyed: later.dialogs().keyedDigests(context, event.call) } };
}

/** Updates a session for one event. `finish` completes a changed record before it is written, as turn check does. */
export function recordEvent(
  context: Context,
  { sessionId, agent, pid }: Sender,
  event: SessionEvent,
  finish: (session: Session) => Session = (session) => session,
): SessionChange | undefined {
  const { env } = context;
  // A tool's hook runs many times in a turn, and nearly always finds the session running with nothing open.
  const peeked = event.type === 'tool-start' || event.type === 'tool-end' ? peekSession(context, sessionId) : undefined;
  const isQuiet = peeked?.state === 'running' && !peeked.dialog && !peeked.limit;
  if (isQuiet && !peeked.answeredCalls?.length) return undefined;
  const known = isQuiet ? peeked : readSession(context, sessionId);
  if (event.type === 'none' && known?.stamp) return undefined;
  const client = clientNamed(agent);
  const { locate = locateProcess, liveStatus, mayNeverShow = () => false } = client ?? {};
  // Locating may ask tmux, so it comes before the lock.
  const located = locate(env, event.type === 'start' ? undefined : known?.pane, pid, sessionId);
  const isOtherProcess = known !== undefined && !same(known.process, located.process);
  // A script's next run has the same id and no start event, so its first report can repeat a crashed run's last.
  const isNewRun = event.type === 'report' && isOtherProcess;
  const sharing =
    client && known && (isOtherProcess || known.other || dialogsOf(known).some(({ process }) => process))
      ? later.standing().sharingOf(context, known, located, event)
      : undefined;
  const guest: AgentProcess | undefined = sharing?.isGuest ? located.process : undefined;
  if (guest && known) {
    const state = event.type === 'end' ? 'ended' : 'running';
    later.followUp().noteClientProcess(context, { ...known, process: guest, state });
  }
  if (!guest) noteTaken(env, context.store.root, sessionId, known ? inLightOf(context, known, event) : event, !client);
  const step = (current: Session | undefined): Session | undefined => {
    const stored = current ?? newSession(context, sessionId, agent);
    const session = sharing?.prepare(stored) ?? (isNewRun ? { ...stored, state: null } : stored);
    const next = afterEvent(session, inLightOf(context, session, sharing?.event ?? event), {
      now: context.now(),
      guest,
      mayNeverShow,
      // The status is that of the process which the record follows.
      liveStatus: () => (guest ? undefined : liveStatus?.read(session, env)),
      isQuestionSettled: () => later.standing().isQuestionSettled(context, session),
    });
    return next === stored ? undefined : next;
  };
  if (!step(known)) return undefined;
  // An ending session may have lost its pane, so it keeps the old.
  const where = guest || (event.type === 'end' && known?.process) ? {} : located;
  const { cwd } = guest && known ? known : context.caller;
  // Not on every event, as a tool's hook runs many times in a turn.
  const mayHaveMoved = isNewRun || event.type === 'start' || event.type === 'prompt' || known?.cwd !== cwd;
  const project = mayHaveMoved || !known?.project ? projectAndBranch(checkoutOf(cwd)) : {};
  const change = (current: Session | undefined): Session | undefined => {
    const next = step(current);
    return next && finish({ ...next, ...where, ...project, agent, cwd });
  };
  try {
    return changeSession(context, sessionId, change, known);
  } catch (error) {
    noteLost(env, context.store.root, sessionId, event);
    throw error;
  }
}
