import type { Session } from '../../../schemas/session';
import type { SubState } from '../../../schemas/substates';
import { messageOf } from '../../domain/errors';
import { waitOf, withOutcome } from '../../domain/sessions/transitions';
import { iso } from '../../domain/time';
import { outcomeOf } from '../../domain/turn-check/outcome';
import {
  basisOf,
  type Exchange,
  fitToSend,
  isBeingPlaced,
  isRemote,
  notSorted,
  type Placed,
  placedBy,
  placingQuestion,
  SECRET_LEFT,
  textOfWait,
  VERDICT_QUESTION,
  wantsPlacing,
} from '../../domain/turn-check/placement';
import { type Judgement, MIN_CONFIDENCE, VERDICTS } from '../../domain/turn-check/verdict';
import { askProvider } from '../../system/network/providers';
import { logError } from '../../system/state/logs';
import { loadConfig } from '../context/config';
import type { Context } from '../context/context';
import type { Job } from '../context/jobs';

import { ownSessions } from '../sessions/indexed';
import { changeSession } from '../sessions/records';
import { announceWait, awaitsPlacing, placedIfQuick, withPlacement } from '../substates/place';
import { statesInForce } from '../substates/read';
import { builtinVerdict } from './verdict';

/** The provider's verdict; where it fails, `builtin`'s, and the failure is left for `needs doctor`. */
export async function remoteVerdict(context: Context, exchange: Exchange): Promise<Judgement> {
  try {
    const { choice, confidence } = await askProvider(context.config.turnCheck, VERDICT_QUESTION, exchange, context.env);
    const verdict = VERDICTS.find((each) => each === choice);
    if (!verdict) throw new Error("the provider's answer is not a verdict");
    // An unsure verdict counts as done. That is wrong for a message which `builtin` cannot read either.
    const isUnread = confidence < MIN_CONFIDENCE && builtinVerdict(exchange.response).isUnread;
    return { verdict, confidence, isUnread };
  } catch (error) {
    const message = `A turn was judged by builtin: ${messageOf(error)}.`;
    logError(context.env, 'provider', message);
    context.warn(message);
    return builtinVerdict(exchange.response);
  }
}

export async function remotePlacement(
  context: Context,
  unsent: Exchange,
  states: readonly SubState[],
): Promise<Placed> {
  const exchange = fitToSend(unsent);
  if (!exchange) return notSorted(SECRET_LEFT);
  try {
    const answer = await askProvider(context.config.turnCheck, placingQuestion(states), exchange, context.env);
    return placedBy(answer, states);
  } catch (error) {
    logError(context.env, 'provider', `A wait was not sorted: ${messageOf(error)}.`);
    return notSorted(messageOf(error));
  }
}

/**
 * Claims a session's wait, asks the provider, and records the answer. It gives false where there was nothing to claim.
 * `exchange` is the whole message, where it is still at hand. `alone` claims nothing while another wait is being placed.
 */
async function placeOnce(context: Context, id: string, alone: boolean, exchange?: Exchange): Promise<boolean> {
  const { states } = statesInForce(context);
  const settings = context.config.turnCheck;
  if (states.length === 0 || !isRemote(settings)) return false;
  const basis = basisOf(states, settings);
  const placingSince = iso(context.now());
  const isTaken = (other: Session): boolean => isBeingPlaced(waitOf(other), settings, context.now());
  const claim = (session: Session | undefined): Session | undefined => {
    const wait = session && waitOf(session);
    if (!session || !wantsPlacing(wait, basis, settings, context.now())) return undefined;
    if (alone && ownSessions(context).some(isTaken)) return undefined;
    const subState = wait.placement?.subState ?? null;
    return withPlacement(session, wait, { basis, subState, notSorted: null, placingSince });
  };
  const claimed = changeSession(context, id, claim)?.after;
  const asked = claimed && waitOf(claimed);
  if (!claimed || !asked) return false;
  const stored = { response: textOfWait(asked), request: claimed.request ?? '' };
  const placed = await remotePlacement(context, (asked.type === 'turn' && exchange) || stored, states);
  const change = changeSession(context, id, (session) => {
    const wait = session && waitOf(session);
    const isStillOurs = wait?.since === asked.since && wait.placement?.placingSince === placingSince;
    return session && isStillOurs ? withPlacement(session, wait, { basis, ...placed }) : undefined;
  });
  announceWait(context, change);
  return true;
}

/** A job can outlast a change of provider, and must send nothing more to the old one. */
function withCurrentConfig(context: Context): Context {
  return { ...context, config: loadConfig(context.env, context.caller.cwd).config };
}

/** Places every open wait of this host that wants it, one request at a time. Where another process is at it, that one goes on. */
export async function sortRemotely(started: Context): Promise<void> {
  for (;;) {
    const context = withCurrentConfig(started);
    const next = ownSessions(context).find((session) => awaitsPlacing(context, session));
    if (!next || !(await placeOnce(context, next.id, true))) return;
  }
}

export async function placeRemotely(context: Context, id: string, exchange?: Exchange): Promise<void> {
  // If the sub-states changed meanwhile, the job that sorts all waits again saw our request and left the rest to us.
  if (await placeOnce(context, id, false, exchange)) await sortRemotely(context);
}

export async function giveRemoteVerdict(context: Context, job: Job & { type: 'verdict' }): Promise<void> {
  const { sessionId: id, since, exchange, facts } = job;
  const outcome = outcomeOf(await remoteVerdict(context, exchange), facts);
  // The verdict is dropped where the session has had another event since.
  const change = changeSession(context, id, (session) =>
    session?.awaitsVerdict && session.since === since
      ? placedIfQuick(context, withOutcome(session, outcome))
      : undefined,
  );
  announceWait(context, change);
  if (change) await placeRemotely(withCurrentConfig(context), id, exchange);
}
