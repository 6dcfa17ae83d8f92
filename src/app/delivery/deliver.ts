import { LIMITS } from '../../../schemas/limits';
import { withLock } from '../../store/files/lock';
import { NEEDS } from '../../store/kinds/needs';
import { NeedReader } from '../../store/records/need-reader';
import type { Context } from '../context/context';
import { acknowledgementOf } from '../needs/ack';
import { announceForeignDefault } from '../needs/record-ruling';
import { updateNeed } from '../needs/update-need';
import type { Delivery } from './mailbox';
import { isUnsure, type Message, messagesAbout, needsOfSession } from './messages';

/** Hands messages to the agent. They count as seen once it has returned. */
export type Tell = (messages: string[]) => void;

/** What does not fit comes with the next event. */
function whatFits(messages: Message[]): Message[] {
  let room = LIMITS.hookCharacters;
  return messages.filter(({ text }) => {
    room -= text.length + 1;
    return room >= 0;
  });
}

/**
 * Tells a session its messages and records that it has seen them. It holds the lock meanwhile, so that two hooks
 * which run side by side tell each message once.
 */
export function deliverMessages(context: Context, sessionId: string, tell: Tell): Delivery {
  const listed = new NeedReader(context.store);
  const needs = needsOfSession(context, sessionId, listed);
  const unseen = messagesAbout(context, needs);
  if (unseen.length === 0) return needs.some(isUnsure) ? 'not-yet' : 'nothing';
  return withLock(context.store, NEEDS.folder, (locked) => {
    const needReader = new NeedReader(locked, listed);
    // Another hook may have told a message, or the need may have been withdrawn, while we waited for the lock.
    const isStillDue = ({ about: { need } }: Message): boolean => {
      const { seenAt, seenComments, withdrawnAt } = needReader.needs.read(need.id).record ?? need;
      return (
        seenAt === need.seenAt && withdrawnAt === need.withdrawnAt && seenComments?.length === need.seenComments?.length
      );
    };
    const due = whatFits(unseen.filter(isStillDue));
    if (due.length > 0) tell(due.map(({ text }) => text));
    for (const { about } of due) {
      updateNeed(context, needReader, about, acknowledgementOf(context, about) ?? {});
      announceForeignDefault(context, about);
    }
    return due.length > 0 ? 'told' : 'not-yet';
  });
}
