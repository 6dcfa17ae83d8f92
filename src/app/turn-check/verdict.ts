import type { Session } from '../../../schemas/session';
import { CLIENTS } from '../../clients/all';
import {
  awaitingVerdict,
  isVerdictOverdue,
  type TurnEnd,
  waitOf,
  withOutcome,
  withoutVerdict,
} from '../../domain/sessions/transitions';
import { classifyTurn } from '../../domain/turn-check/builtin/classify';
import { isReadable } from '../../domain/turn-check/builtin/language';
import { type Facts, factsOf, outcomeOf } from '../../domain/turn-check/outcome';
import { basisOf, isRemote, notSorted, SECRET_LEFT } from '../../domain/turn-check/placement';
import { type Exchange, fitToSend } from '../../domain/turn-check/questions';
import { isWaiting, type Judgement, requestWindowOf } from '../../domain/turn-check/verdict';
import { logError } from '../../system/state/logs';
import type { Context } from '../context/context';
import { startJob } from '../context/jobs';
import { ownSessions } from '../sessions/indexed';
import { changeSession, type SessionChange } from '../sessions/records';
import { announceWait, awaitsPlacing, placedIfQuick, withPlacement } from '../substates/place';
import { statesInForce } from '../substates/read';

const RESTART_CLIENT = new RegExp(`\\b(restart) (?:${CLIENTS.map(({ name }) => name).join('|')})\\b`, 'gi');

/** The built-in verdict. Its rules know no client by name, so "restart CLIENT" is put into their words first. */
export function builtinVerdict(text: string): ReturnType<typeof classifyTurn> {
  const reading = classifyTurn(text.replace(RESTART_CLIENT, '$1 this session'));
  return isWaiting(reading.verdict) || isReadable(text) ? reading : { ...reading, confidence: 0, isUnread: true };
}

interface TurnCheckPlan {
  /** Completes the record of the finished turn, before it is written. */
  finish(session: Session): Session;
  /** Starts what must follow the write. */
  follow(session: Session): void;
}

/** What could not be sent for a verdict is not sent for placing either. */
function leftUnsorted(context: Context, session: Session): Session {
  const wait = waitOf(session);
  if (!wait || !awaitsPlacing(context, session)) return session;
  const basis = basisOf(statesInForce(context).states, context.config.turnCheck);
  return withPlacement(session, wait, { basis, ...notSorted(SECRET_LEFT) });
}

export function planTurnCheck(context: Context, turn: TurnEnd): TurnCheckPlan {
  const settings = context.config.turnCheck;
  const builtin = { ...builtinVerdict(turn.text), ...(turn.isTextMissing && { isUnread: true }) };
  const facts = factsOf(turn, builtin.isHandoff);
  const wouldAsk = isRemote(settings) && turn.text.trim() !== '';
  const sendable = (session: Session): Exchange | undefined =>
    fitToSend({ response: turn.text, request: session.request ?? '' });
  return {
    finish(session) {
      if (wouldAsk && sendable(session)) return awaitingVerdict(session, facts, outcomeOf(builtin, facts));
      const judged = withOutcome(session, outcomeOf(settings.provider === 'off' ? undefined : builtin, facts));
      return wouldAsk ? leftUnsorted(context, judged) : placedIfQuick(context, judged, turn.text);
    },
    follow(session) {
      const exchange = session.awaitsVerdict && sendable(session);
      if (exchange)
        startJob(context, { type: 'verdict', sessionId: session.id, since: session.since, exchange, facts });
      else if (wouldAsk) logError(context.env, 'provider', `A turn was judged by builtin: ${SECRET_LEFT}.`);
    },
  };
}

/** Applies a verdict that came later. It is dropped where the session has had another event since. */
export function applyVerdict(
  context: Context,
  turn: Pick<Session, 'id' | 'since'>,
  judgement: Judgement,
  facts: Facts,
): SessionChange | undefined {
  const change = changeSession(context, turn.id, (session) =>
    session?.awaitsVerdict && session.since === turn.since
      ? placedIfQuick(context, withOutcome(session, outcomeOf(judgement, facts)))
      : undefined,
  );
  announceWait(context, change);
  return change;
}

/** Switching turn check off also mends the turns that it could not read before. */
function finishUnreadTurns(context: Context): void {
  const isUnread = (session: Session): boolean => session.state === 'waiting' && session.isUnread === true;
  for (const { id } of ownSessions(context).filter(isUnread))
    changeSession(context, id, (session) => (session && isUnread(session) ? withOutcome(session, 'done') : undefined));
}

/** A process that was to ask the provider can die, as in a restart. Its turn must not stay unjudged. */
export function judgeForgottenTurns(context: Context): void {
  const window = requestWindowOf(context.config.turnCheck);
  const isOverdue = (session: Session): boolean => isVerdictOverdue(session, context.now(), window);
  if (context.config.turnCheck.provider === 'off') finishUnreadTurns(context);
  for (const { id } of ownSessions(context).filter((session) => isOverdue(session))) {
    const judge = (session: Session | undefined): Session | undefined =>
      session && isOverdue(session) ? placedIfQuick(context, withoutVerdict(session)) : undefined;
    announceWait(context, changeSession(context, id, judge));
    logError(context.env, 'provider', 'A turn was judged by builtin: the request for its verdict never ended.');
  }
}
