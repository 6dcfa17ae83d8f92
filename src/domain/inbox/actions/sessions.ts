import { DISMISSABLE } from '../../sessions/mark';
import { isGone, isInTurn, type ReplyRow } from '../../sessions/replies';
import { isOwnAsk, type SessionRow } from '../../sessions/rows';
import { clearedWords, fateOfReply, markWords, recipientName, sessionName } from '../../words/sessions';
import { type Call, type Offer, type Outcome, undoBy } from '../action';
import { replyRef, sessionRef } from '../subject';

function clearCall({ id }: ReplyRow): Call {
  return { operation: 'replies.clear', input: { id } };
}

function keptBackOutcome(reply: ReplyRow, to: string): Outcome {
  return { text: `Your reply to ${to} was not sent. ${fateOfReply(reply)}`, isWarning: true, shows: replyRef(reply) };
}

function clearedOutcome(reply: ReplyRow, to: string): Outcome {
  return { text: clearedWords(reply, ` to ${to}`), isWarning: reply.status !== 'cleared' };
}

function repliedOutcome(session: SessionRow, reply: ReplyRow): Outcome {
  const name = sessionName(session);
  if (reply.heldBack) return keptBackOutcome(reply, name);
  const takenBack = (after: ReplyRow): Outcome =>
    after.status === 'cleared' ? { text: `Undone: your reply to ${name} was not sent.` } : clearedOutcome(after, name);
  return {
    text: `Replied to ${name}.${reply.status === 'delivered' ? '' : ' It is listed until it is delivered.'}`,
    goesOn: isOwnAsk(session) && !isInTurn(session),
    undo: reply.status === 'queued' ? undoBy(clearCall(reply), takenBack) : undefined,
  };
}

const reply: Offer = ({ session }, draft) =>
  session && {
    name: 'reply',
    about: sessionRef(session),
    subject: sessionName(session),
    keys: ['r'],
    label: 'Send the reply',
    hint: 'reply',
    role: 'reply',
    operation: 'replies.send',
    input: { id: session.id, host: session.host, question: draft.question ?? session.question ?? '' },
    prompt: { field: 'text', label: `Reply to ${session.project}`, hint: 'send', isMessage: true },
    whyNot: session.noReply ?? (isGone(session) ? 'The session has ended, so it takes no reply.' : undefined),
    outcome: (sent: ReplyRow) => repliedOutcome(session, sent),
  };

const dismiss: Offer = ({ session }) => {
  if (!session) return undefined;
  const { id, host, since, mark } = session;
  const subject = sessionName(session);
  const both = { about: sessionRef(session), subject, keys: ['x'], operation: 'sessions.dismiss' };
  const clear = { ...both, input: { id, host, since, clear: true } };
  const undone = (): Outcome => ({ text: `Undone: ${subject} is not dismissed.` });
  if (session.dismissed) return { ...clear, name: 'undismiss', label: 'Undo the dismissal', outcome: undone };
  return {
    ...both,
    name: 'dismiss',
    label: 'Dismiss',
    input: { id, host, since },
    whyNot: DISMISSABLE.includes(mark) ? undefined : `A session that is ${markWords(mark)} has no mark to dismiss.`,
    outcome: () => ({
      text: `Dismissed ${subject}, until its next event.`,
      goesOn: true,
      undo: undoBy(clear, undone),
    }),
  };
};

const sendAnyway: Offer = ({ reply, recipient }) =>
  reply?.heldBack && {
    name: 'send',
    keys: ['s'],
    label: 'Send anyway',
    operation: 'replies.sendAnyway',
    input: { id: reply.id, question: recipient?.question ?? '' },
    outcome: (sent: ReplyRow) =>
      sent.heldBack
        ? keptBackOutcome(sent, recipientName(reply, recipient))
        : { text: `Sent to ${recipientName(reply, recipient)}. It is listed until it is delivered.` },
  };

const clearReply: Offer = ({ reply, recipient }) =>
  reply && {
    name: 'clear',
    keys: ['x'],
    label: reply.why ? 'Clear' : 'Take back',
    hint: 'clear it',
    ...clearCall(reply),
    whyNot: reply.status === 'clearing' ? fateOfReply(reply) : undefined,
    outcome: (cleared: ReplyRow) => clearedOutcome(cleared, recipientName(reply, recipient)),
  };

export const SESSION_ACTIONS = [reply, dismiss, sendAnyway, clearReply];
