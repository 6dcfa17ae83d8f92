import { AGENT_STATES, type Session } from '../../../schemas/session';
import { NeedsError } from '../../domain/errors';
import { checkedWord } from '../../domain/text/words';
import type { Context } from '../context/context';
import { recordEvent } from '../sessions/record-event';
import { readSession } from '../sessions/records';
import { placedIfQuick } from '../substates/place';
import { followUp } from './follow-up';

export interface Reported {
  message?: string | undefined;
  agent?: string | undefined;
  pid?: number | undefined;
}

/** How an agent or a script without hooks tells its state. */
export function reportState(
  context: Context,
  typedState: string,
  { message = '', agent, pid }: Reported,
): Session | undefined {
  const state = checkedWord(typedState, AGENT_STATES, 'The state');
  const { sessionId } = context.caller;
  if (sessionId === '')
    throw new NeedsError('usage', 'A report needs a session id.', 'Set NEEDS_SESSION to a name for this run.');
  const known = readSession(context, sessionId);
  const sender = { sessionId, agent: agent?.trim() || known?.agent || 'other', pid };
  const event = { type: 'report', state, text: message } as const;
  const change = recordEvent(context, sender, event, (session) => placedIfQuick(context, session));
  if (change) followUp(context, event, change);
  return change?.after ?? known;
}
