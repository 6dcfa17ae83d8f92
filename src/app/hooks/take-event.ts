import { type ClientName, type Payload, type SessionEvent, signalOf } from '../../domain/sessions/event';
import { textIn } from '../../domain/shape/values';
import type { Context } from '../context/context';
import { ifMessagesMayWait } from '../delivery/mailbox';
import { withPrefetchedListings } from '../needs/prefetch';
import { recordEvent } from '../sessions/record-event';
import { readSession } from '../sessions/records';

/** Most events come between two tool calls and change nothing, so the rest is evaluated only when it is needed. */
const later = {
  deliver: () => require('../delivery/deliver') as typeof import('../delivery/deliver'),
  followAsker: () => require('../delivery/follow-asker') as typeof import('../delivery/follow-asker'),
  followUp: () => require('./follow-up') as typeof import('./follow-up'),
  place: () => require('../substates/place') as typeof import('../substates/place'),
  verdict: () => require('../turn-check/verdict') as typeof import('../turn-check/verdict'),
};

const DELIVERING_EVENTS = ['SessionStart', 'UserPromptSubmit', 'PostToolUse', 'Stop'];
const GOES_ON: SessionEvent = { type: 'prompt', text: '', isFromPerson: false };

/** A subagent's events must not use up a ruling that is meant for its parent. */
function canDeliver(payload: Payload): boolean {
  return DELIVERING_EVENTS.includes(textIn(payload.hook_event_name)) && !payload.agent_id;
}

function isOurAdd(payload: Payload): boolean {
  return payload.hook_event_name === 'PostToolUse' && /(^|_)needs_add$/.test(textIn(payload.tool_name));
}

function record(context: Context, client: ClientName, signal: SessionEvent): void {
  const sender = { sessionId: context.caller.sessionId, agent: client };
  const plan = signal.type === 'turn-end' ? later.verdict().planTurnCheck(context, signal.turn) : undefined;
  const change = recordEvent(
    context,
    sender,
    signal,
    plan?.finish ?? ((session) => later.place().placedIfQuick(context, session)),
  );
  if (!change) return;
  plan?.follow(change.after);
  later.followUp().followUp(context, signal, change);
}

/** Takes one event of a client. `tell` writes rulings to the agent; it may be called once. */
export async function takeHookEvent(
  context: Context,
  client: ClientName,
  payload: Payload,
  tell: (news: string[]) => void,
): Promise<void> {
  const { sessionId } = context.caller;
  const signal = signalOf(payload);
  const look = async (): Promise<boolean> => {
    const ready = withPrefetchedListings(context);
    const { deliverRulings } = later.deliver();
    return deliverRulings(await ready, sessionId, tell);
  };
  const deliver = async (): Promise<boolean> => canDeliver(payload) && ifMessagesMayWait(context, sessionId, look);
  // A ruling that is delivered at a turn's end goes on with that turn, so then the turn has not ended.
  if (signal.type === 'turn-end') {
    let hasDelivered = false;
    try {
      hasDelivered = await deliver();
    } finally {
      record(context, client, hasDelivered ? GOES_ON : signal);
    }
    return;
  }
  try {
    record(context, client, signal);
    const session = isOurAdd(payload) ? readSession(context, sessionId) : undefined;
    if (session) later.followAsker().claimAddedNeed(context, session, payload.tool_response);
  } finally {
    await deliver();
  }
}
