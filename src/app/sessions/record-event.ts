import type { Session } from '../../../schemas/session';
import { clientNamed } from '../../clients/all';
import { locateProcess } from '../../clients/common/hook-protocol';
import { same } from '../../domain/hash';
import { afterEvent, dialogsOf, KEYED, type SessionEvent } from '../../domain/sessions/transitions';
import { checkoutOf, projectAndBranch } from '../../system/programs/git';
import { noteMissedEvent } from '../../system/state/session-notes';
import type { Context } from '../context/context';
import { changeSession, newSession, peekSession, readSession, type SessionChange } from './records';

interface Sender {
  sessionId: string;
  agent: string;
  /** The agent's process, where it names one. */
  pid?: number | undefined;
}

/** A masked dialog's subject is stored as a keyed digest, so the end of its call needs that digest to match it. */
function withKeyedSubject(context: Context, session: Session, event: SessionEvent): SessionEvent {
  const calls = [...dialogsOf(session), ...(session.answeredCalls ?? [])];
  if (event.type !== 'tool-end' || !calls.some(({ subject }) => subject?.startsWith(KEYED))) return event;
  const { keyedDigest } = require('./exact-text') as typeof import('./exact-text');
  return { ...event, call: { ...event.call, keyedSubject: keyedDigest(context, event.call.subject) } };
}

/** Updates a session for one event. `finish` completes a changed record before it is written, as turn check does. */
export function recordEvent(
  context: Context,
  { sessionId, agent, pid }: Sender,
  event: SessionEvent,
  finish: (session: Session) => Session = (session) => session,
): SessionChange | undefined {
  // A tool's hook runs many times in a turn, and nearly always finds the session running with nothing open.
  const peeked = event.type === 'tool-start' || event.type === 'tool-end' ? peekSession(context, sessionId) : undefined;
  const known = peeked?.state === 'running' && !peeked.dialog ? peeked : readSession(context, sessionId);
  const { locate = locateProcess, liveStatus, mayNeverShow = () => false } = clientNamed(agent) ?? {};
  // A script's next run has the same id and no start event, so its first report can repeat a crashed run's last.
  const isNewRun =
    event.type === 'report' &&
    known !== undefined &&
    !same(known.process, locate(context.env, known.pane, pid, sessionId).process);
  const step = (current: Session | undefined): Session | undefined => {
    const stored = current ?? newSession(context, sessionId, agent);
    const session = isNewRun ? { ...stored, state: null } : stored;
    const dialogIsOnScreen = (): boolean => liveStatus?.read(session, context.env)?.status === 'waiting';
    const keyed = withKeyedSubject(context, session, event);
    const next = afterEvent(session, keyed, { now: context.now(), dialogIsOnScreen, mayNeverShow });
    return next === session ? undefined : next;
  };
  if (!step(known)) return undefined;
  // Locating may ask tmux, so it comes before the lock. An ending session may have lost its pane, so it keeps the old.
  const isLeaving = event.type === 'end' && known?.process !== undefined;
  const where = isLeaving ? {} : locate(context.env, event.type === 'start' ? undefined : known?.pane, pid, sessionId);
  const { cwd } = context.caller;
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
    noteMissedEvent(context.env, context.store.root, sessionId);
    throw error;
  }
}
