import type { Session } from '../../../schemas/session';
import { CLIENTS } from '../../clients/all';
import { withSideTurnJudged } from '../../domain/sessions/standing-waits';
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
import { factsOf, outcomeOf } from '../../domain/turn-check/outcome';
import { basisOf, type Exchange, fitToSend, isRemote, notSorted, SECRET_LEFT } from '../../domain/turn-check/placement';
import { isWaiting, requestWindowOf } from '../../domain/turn-check/verdict';
import { logError } from '../../system/state/logs';
import type { Context } from '../context/context';
import { startJob } from '../context/jobs';
import { ownSessions } from '../sessions/indexed';
import { changeSession } from '../sessions/records';
import { announceWait, awaitsPlacing, placedIfQuick, withPlacement } from '../substates/place';
import { statesInForce } from '../substates/read';

const RESTART_CLIENT = new RegExp(`\\b(restart) (?:${CLIENTS.map(({ name }) => name).join('|')})\\b`, 'gi');

/** The built-in verdict. Its rules know no client by name, so "restart CLIENT" is put into their words first. */
export function builtinVerdict(text: string): ReturnType<typeof classifyTurn> {
  const reading = classifyTurn(text.replace(RESTART_CLIENT, '$1 this session'));
  return isWaiting(reading.verdict) || isReadable(text) ? reading : { ...reading, confidence: 0, isUnread: true };
}

export function seemsToWait({ text }: TurnEnd): boolean {
  return isWaiting(builtinVerdict(text).verdict);
}

interface TurnCheckPlan {
  /** Completes the record of the finished turn, before it is written. */
  finish(session: Session): Session;
  /** Starts what must follow the write. */
  follow(session: Session): void;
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
      // It waits already, so no provider is asked.
      if (session.sideTurn?.message !== undefined) {
        const waits = outcomeOf(builtin, facts) === 'waiting';
        return placedIfQuick(context, withSideTurnJudged(session, waits, context.now()));
      }
      if (wouldAsk && sendable(session)) return awaitingVerdict(session, facts, outcomeOf(builtin, facts));
      const judged = withOutcome(session, outcomeOf(settings.provider === 'off' ? undefined : builtin, facts));
      if (!wouldAsk) return placedIfQuick(context, judged, turn.text);
      // What could not be sent for a verdict is not sent for placing either.
      const wait = waitOf(judged);
      if (!wait || !awaitsPlacing(context, judged)) return judged;
      const basis = basisOf(statesInForce(context).states, settings);
      return withPlacement(judged, wait, { basis, ...notSorted(SECRET_LEFT) });
    },
    follow(session) {
      const exchange = session.awaitsVerdict && sendable(session);
      if (exchange)
        startJob(context, { type: 'verdict', sessionId: session.id, since: session.since, exchange, facts });
      else if (wouldAsk) logError(context.env, 'provider', `A turn was judged by builtin: ${SECRET_LEFT}.`);
    },
  };
}

/** A process that was to ask the provider can die, as in a restart. Its turn must not stay unjudged. */
export function judgeForgottenTurns(context: Context): void {
  const window = requestWindowOf(context.config.turnCheck);
  const isOverdue = (session: Session): boolean => isVerdictOverdue(session, context.now(), window);
  const isUnread = (session: Session): boolean => session.state === 'waiting' && session.isUnread === true;
  // Switching turn check off also mends the turns that it could not read before.
  if (context.config.turnCheck.provider === 'off')
    for (const { id } of ownSessions(context).filter(isUnread))
      changeSession(context, id, (session) =>
        session && isUnread(session) ? withOutcome(session, 'done') : undefined,
      );
  for (const { id } of ownSessions(context).filter(isOverdue)) {
    const judge = (session: Session | undefined): Session | undefined =>
      session && isOverdue(session) ? placedIfQuick(context, withoutVerdict(session)) : undefined;
    announceWait(context, changeSession(context, id, judge));
    logError(context.env, 'provider', 'A turn was judged by builtin: the request for its verdict never ended.');
  }
}
