import { fingerprint } from '../../domain/hash';
import { untoldComments } from '../../domain/rulings/comments';
import { needStateOf } from '../../domain/rulings/state';
import { claimOnce } from '../../system/once';
import type { Context } from '../context/context';
import { type Message, messagesAbout, needsOfSession } from './messages';

/** An open need has no outcome yet, so a plain wait would not return. */
function commandFor({ about }: Message): string {
  const flags = `${untoldComments(about).length > 0 ? ' --comments' : ''} --timeout 1s`;
  return `\`needs wait ${about.need.id}${needStateOf(about).status === 'open' ? flags : ''}\``;
}

/**
 * Sends one wake for these messages, and gives false where that was done before. It says only where to look, and so
 * marks nothing as seen: a client passes it on either as the user's words, which stored text is not proven to be, or
 * as a notice that approves nothing.
 */
export function wakeOnce(
  context: Context,
  sessionId: string,
  messages: Message[],
  send: (notice: string) => void,
): boolean {
  const release = claimOnce(
    context.env,
    'woken',
    fingerprint([context.store.root, sessionId, messages.map(({ id }) => id)]),
  );
  if (!release) return false;
  try {
    send(`needs: there is news on what you asked. Run ${messages.map(commandFor).join(' and ')} to read it.`);
  } catch (error) {
    release();
    throw error;
  }
  return true;
}

/** Sends a wake where the session has messages. The hook of the turn that it starts delivers them. */
export function pointToMessages(context: Context, sessionId: string, send: (notice: string) => void): boolean {
  const messages = messagesAbout(context, needsOfSession(context, sessionId));
  return messages.length > 0 && wakeOnce(context, sessionId, messages, send);
}
