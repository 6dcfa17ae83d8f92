import { DISMISSABLE } from '../../sessions/mark';
import { isGone, isInTurn, type ReplyRow } from '../../sessions/replies';
import { isOwnAsk, type SessionRow } from '../../sessions/rows';
import { clearedWords, fateOfReply, markWords, whereOf } from '../../words/sessions';
import { type Call, type Offer, type Outcome, undoBy, undone } from '../action';
import { replyRef, sessionRef } from '../subject';

function clearCall({ id }: ReplyRow): Call {
  return { operation: 'replies.clear', input: { id } };
}

function keptBackOutcome(reply: ReplyRow): Outcome {
  return { text: fateOfReply(reply), isWarning: true, shows: replyRef(reply) };
}

function clearedOutcome(reply: ReplyRow): Outcome {
  return { text: clearedWords(reply), isWarning: reply.status !== 'cleared' };
}

function repliedOutcome(session: SessionRow, reply: ReplyRow): Outcome {
  if (reply.heldBack) return keptBackOutcome(reply);
  const takenBack = (after: ReplyRow): Outcome => (after.status === 'cleared' ? undone() : clearedOutcome(after));
  return {
    text: `Replied to ${whereOf(session)}.${reply.status === 'delivered' ? '' : ' It is listed until it is delivered.'}`,
    goesOn: isOwnAsk(session) && !isInTurn(session),
    undo: reply.status === 'queued' ? undoBy(clearCall(reply), takenBack) : undefined,
  };
}

const reply: Offer = ({ session }, draft) =>
  session && {
    name: 'reply',
    about: sessionRef(session),
    keys: ['r'],
    label: 'Send the reply',
    hint: 'reply',
    role: 'reply',
    operation: 'replies.send',
    input: { id: session.id, host: session.host, question: draft.question ?? session.question ?? '' },
    prompt: { field: 'text', label: `Reply to ${whereOf(session)}`, hint: 'send', isMessage: true },
    whyNot: session.noReply ?? (isGone(session) ? 'The session has ended, so it takes no reply.' : undefined),
    outcome: (sent: ReplyRow) => repliedOutcome(session, sent),
  };

const dismiss: Offer = ({ session }) => {
  if (!session) return undefined;
  const { id, host, since, mark } = session;
  const both = { about: sessionRef(session), keys: ['x'], operation: 'sessions.dismiss' };
  const clear = { ...both, input: { id, host, clear: true } };
  if (session.dismissed) return { ...clear, name: 'undismiss', label: 'Undo the dismissal', outcome: undone };
  return {
    ...both,
    name: 'dismiss',
    label: 'Dismiss',
    input: { id, host, since },
    whyNot: DISMISSABLE.includes(mark) ? undefined : `A session that is ${markWords(mark)} has no mark to dismiss.`,
    outcome: () => ({
      text: `Dismissed until its next event: ${whereOf(session)}`,
      goesOn: true,
      undo: undoBy(clear),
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
      sent.heldBack ? keptBackOutcome(sent) : { text: 'Sent. It is listed until it is delivered.' },
  };

const clearReply: Offer = ({ reply }) =>
  reply && {
    name: 'clear',
    keys: ['x'],
    label: reply.why ? 'Clear' : 'Take back',
    hint: 'clear it',
    ...clearCall(reply),
    whyNot: reply.status === 'clearing' ? fateOfReply(reply) : undefined,
    outcome: clearedOutcome,
  };

export const SESSION_ACTIONS = [reply, dismiss, sendAnyway, clearReply];
