import { AGENT_STATES, type Session } from '../../../schemas/session';
import { clientNamed } from '../../clients/all';
import { ownSessionName } from '../../clients/caller';
import { NeedsError, Refused } from '../../domain/errors';
import { checkedWord } from '../../domain/text/words';
import { noteStep } from '../../system/state/session-folder';
import type { Context } from '../context/context';
import { readSession } from '../sessions/records';
import { enclosingProcess } from '../startup/open-context';
import { placedIfQuick } from '../substates/place';
import { followUp, noteReportingProcess } from './follow-up';
import { recordEvent } from './record-event';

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
  const { env, store, caller } = context;
  // A script that an agent runs has a state of its own, which must not be written over the agent's.
  const sessionId = ownSessionName(env) || caller.sessionId;
  if (sessionId === '')
    throw new NeedsError('usage', 'A report needs a session id.', 'Set NEEDS_SESSION to a name for this run.');
  const known = readSession(context, sessionId);
  if (sessionId !== caller.sessionId && known && clientNamed(known.agent))
    throw new Refused(`Session ${sessionId} is another agent's.`, 'Set NEEDS_SESSION to a new name for this run.');
  const sender = { sessionId, agent: agent?.trim() || known?.agent || 'other', pid };
  const event = { type: 'report', state, text: message } as const;
  const change = recordEvent(context, sender, event, (session) => placedIfQuick(context, session));
  const session = change?.after ?? known;
  // Under a client's process, a report would let an agent's commands take any name.
  if (session && !enclosingProcess(env, store.root)?.client) noteReportingProcess(context, session, pid !== undefined);
  if (change) followUp(context, event, change);
  // A report that changes nothing is still a sign of work.
  else noteStep(env, sessionId, { at: context.now() });
  return session;
}
