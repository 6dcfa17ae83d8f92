import type { Placement, Session, Wait } from '../../../schemas/session';
import { same } from '../../domain/hash';
import { dialogsOf, ownWaitOf, waitOf } from '../../domain/sessions/transitions';
import { basisOf, isRemote, placedAtOnce, textOfWait, wantsPlacing } from '../../domain/turn-check/placement';
import type { Context } from '../context/context';
import { startJob } from '../context/jobs';
import { announce } from '../events/events';
import { ownSessions } from '../sessions/indexed';
import { changeSession, type SessionChange } from '../sessions/records';
import { statesInForce } from './read';

export function withPlacement(session: Session, wait: Wait, placement: Placement): Session {
  return { ...session, [session.dialog ? 'dialog' : 'wait']: { ...wait, placement } };
}

/** Places the session's wait, if that needs no request to a provider. It reads `fullText`, or else the stored excerpt. */
export function placedIfQuick(context: Context, session: Session, fullText?: string): Session {
  const wait = waitOf(session);
  if (!wait || wait.type === 'dialog') return session;
  const { states } = statesInForce(context);
  const settings = context.config.turnCheck;
  const basis = basisOf(states, settings);
  if (states.length === 0 || !wantsPlacing(wait, basis, settings, context.now())) return session;
  const placed = placedAtOnce((wait.type === 'turn' && fullText) || textOfWait(wait), states, settings);
  return placed ? withPlacement(session, wait, { basis, ...placed }) : session;
}

/** Whether the session's wait has yet to be placed. If so after `placedIfQuick`, a provider must be asked. */
export function awaitsPlacing(context: Context, session: Session): boolean {
  const wait = waitOf(session);
  const states = wait ? statesInForce(context).states : [];
  const settings = context.config.turnCheck;
  return states.length > 0 && wantsPlacing(wait, basisOf(states, settings), settings, context.now());
}

function waitsOf(session: Session | undefined): Wait[] {
  return session ? [ownWaitOf(session), ...dialogsOf(session)].filter((wait) => wait !== undefined) : [];
}

/** Announces `agent.waiting` for each new wait, and `agent.substate` when one is placed. Neither contains its text. */
export function announceWait(context: Context, change: SessionChange | undefined): void {
  if (!change) return;
  for (const { since, type, placement } of waitsOf(change.after)) {
    const old = waitsOf(change.before).find((each) => each.since === since);
    const about = { sessionId: change.after.id, agent: change.after.agent, wait: type };
    if (!old) announce(context, 'agent.waiting', about);
    if (!placement || placement.placingSince || same(placement, old?.placement)) continue;
    announce(context, 'agent.substate', { ...about, subState: placement.subState, notSorted: placement.notSorted });
  }
}

/** Sorts this host's open waits after a change of set or provider: at once where it can, else in the background. */
export function sortWaits(context: Context): void {
  const waiting = ownSessions(context).filter((session) => awaitsPlacing(context, session));
  const left = waiting.filter(({ id }) => {
    const change = changeSession(context, id, (session) => session && placedIfQuick(context, session));
    announceWait(context, change);
    return !change;
  });
  if (left.length > 0 && isRemote(context.config.turnCheck)) startJob(context, { type: 'sort' });
}
