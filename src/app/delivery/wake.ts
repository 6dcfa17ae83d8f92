import type { Session } from '../../../schemas/session';
import { clientNamed } from '../../clients/all';
import { messageOf } from '../../domain/errors';
import { logError } from '../../system/error-log';
import type { Context } from '../context/context';
import { deliverReplies } from '../replies/carry';
import { probe } from '../sessions/probe';
import { ownSessions } from '../sessions/shelf';
import { canBeWoken } from '../sessions/request-wake';
import { messagesAbout, needsOfSession } from './messages';
import { wakeOnce } from './wake-notice';

function wake(context: Context, session: Session): void {
  const { env } = context;
  const messages = messagesAbout(context, needsOfSession(context, session.id));
  if (messages.length === 0 || probe(context, [session]).get(session.id)?.health === 'dead') return;
  try {
    wakeOnce(context, session.id, messages, (notice) => clientNamed(session.agent)?.wake?.(session.id, notice, env));
  } catch (error) {
    logError(env, 'wake', messageOf(error));
  }
}

/** Starts a turn in each idle session that has a message. The hook of that turn records the message as seen. */
export async function wakeIdleSessions(context: Context): Promise<void> {
  await deliverReplies(context);
  for (const session of ownSessions(context).filter(canBeWoken)) wake(context, session);
}
