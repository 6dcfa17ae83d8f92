import { type Client, type Payload, type Signal, signalOf, textIn } from '../../domain/attention/signal';
import type { Context } from '../context';
import { deliverRulings } from '../delivery/deliver';
import { claimAddedNeed } from '../delivery/follow-asker';
import { ifMailMayWait } from '../delivery/mailbox';
import { placedIfQuick } from '../turn-check/place';
import { planTurnCheck } from '../turn-check/verdict';
import { followUp } from './follow-up';
import { recordSignal } from './record-signal';
import { readSession } from './sessions';

const DELIVERING_EVENTS = ['SessionStart', 'UserPromptSubmit', 'PostToolUse', 'Stop'];
const GOES_ON: Signal = { type: 'prompt', text: '', isFromPerson: false };

/** A subagent's events must not use up a ruling that is meant for its parent. */
export function canDeliver(payload: Payload): boolean {
  return DELIVERING_EVENTS.includes(textIn(payload.hook_event_name)) && !payload.agent_id;
}

export function isOurAdd(payload: Payload): boolean {
  return payload.hook_event_name === 'PostToolUse' && /(^|_)needs_add$/.test(textIn(payload.tool_name));
}

function record(context: Context, client: Client, signal: Signal): void {
  const sender = { sessionId: context.caller.sessionId, agent: client };
  const plan = signal.type === 'turn-end' ? planTurnCheck(context, signal.turn) : undefined;
  const change = recordSignal(context, sender, signal, plan?.finish ?? ((session) => placedIfQuick(context, session)));
  if (!change) return;
  plan?.follow(change.after);
  followUp(context, signal, change);
}

/** Takes one event of a client. `tell` writes rulings to the agent; it may be called once. */
export function takeHookEvent(
  context: Context,
  client: Client,
  payload: Payload,
  tell: (news: string[]) => void,
): void {
  const { sessionId } = context.caller;
  const signal = signalOf(payload);
  const deliver = (): boolean =>
    canDeliver(payload) && ifMailMayWait(context, sessionId, () => deliverRulings(context, sessionId, tell));
  // A ruling that is delivered at a turn's end goes on with that turn, so then the turn has not ended.
  if (signal.type === 'turn-end') {
    let hasDelivered = false;
    try {
      hasDelivered = deliver();
    } finally {
      record(context, client, hasDelivered ? GOES_ON : signal);
    }
    return;
  }
  try {
    record(context, client, signal);
    const session = isOurAdd(payload) ? readSession(context, sessionId) : undefined;
    if (session) claimAddedNeed(context, session, payload.tool_response);
  } finally {
    deliver();
  }
}
