import { orNothing } from '../../domain/errors';
import { isReplyId } from '../../domain/sessions/reply-id';
import { mappingIn, textIn } from '../../domain/shape/values';
import type { Context } from '../context/context';
import { takeSigned } from '../trust/signed';
import { acceptReply } from './records';

/** What a signed reply is for. No dialog's id has this form. */
export function subjectOf(sessionId: string): string {
  return `session ${sessionId}`;
}

/** Queues the replies that trusted hosts have signed for a session of this one. */
export function acceptSignedReplies(context: Context, sessionId: string): void {
  const next = () => takeSigned(context, subjectOf(sessionId));
  for (let signed = next(); signed; signed = next()) {
    const { from, to: host, at, body } = signed;
    const { id, text } = mappingIn(orNothing(() => JSON.parse(body)));
    if (isReplyId(textIn(id))) acceptReply(context, { id: textIn(id), host, sessionId, from, at, text: textIn(text) });
  }
}
