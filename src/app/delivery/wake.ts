import type { Session } from '../../../schemas/session';
import { clientNamed } from '../../clients/all';
import { messageOf } from '../../domain/errors';
import { logError } from '../../system/error-log';
import type { Context } from '../context/context';
import { deliverReplies } from '../replies/carry';
import { ownSessions } from '../sessions/indexed';
import { probe } from '../sessions/probe';
import { canBeWoken } from '../sessions/request-wake';
import { messagesAbout, needsOfSession } from './messages';
import { wakeOnce } from './wake-notice';

type Messages = ReturnType<typeof messagesAbout>;

function wake(context: Context, session: Session, messages: Messages): void {
  const { env } = context;
  try {
    wakeOnce(context, session.id, messages, (notice) => clientNamed(session.agent)?.wake?.(session.id, notice, env));
  } catch (error) {
    logError(env, 'wake', messageOf(error));
  }
}

/** Starts a turn in each idle session that has a message. The hook of that turn records the message as seen. */
export async function wakeIdleSessions(context: Context): Promise<void> {
  await deliverReplies(context);
  const messagesFor = ({ id }: Session): Messages => messagesAbout(context, needsOfSession(context, id));
  const due = ownSessions(context).filter((session) => canBeWoken(session) && messagesFor(session).length > 0);
  const probed = probe(context, due);
  for (const session of due.filter(({ id }) => probed.get(id)?.health !== 'dead')) {
    // Found afresh, as waking the others takes time.
    const messages = messagesFor(session);
    if (messages.length > 0) wake(context, session, messages);
  }
}
