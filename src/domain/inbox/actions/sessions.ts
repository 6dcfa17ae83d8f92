import { DISMISSABLE } from '../../sessions/mark';
import { isInTurn, type ReplyRow, whyNoReply } from '../../sessions/replies';
import { isListedAsUnread, isOwnAsk, type SessionRow } from '../../sessions/rows';
import { plural } from '../../text/words';
import { clearedWords, fateOfReply, markWords, recipientName, sessionName } from '../../words/sessions';
import { type Call, type Offer, type Offered, type Outcome, undoBy } from '../action';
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

export function repliedOutcome(session: SessionRow, reply: ReplyRow): Outcome {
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

/** While a turn runs, a reply can wait for its end or go now. */
const reply: Offer = ({ session }, draft) => {
  if (!session) return undefined;
  const input = { id: session.id, host: session.host, question: draft.question ?? session.question ?? '' };
  const prompt = { field: 'text', label: `Reply to ${session.project}`, hint: 'send', isMessage: true } as const;
  const later: Offered = {
    name: 'reply',
    about: sessionRef(session),
    subject: sessionName(session),
    keys: ['r'],
    label: 'Send the reply',
    hint: 'reply',
    role: 'reply',
    operation: 'replies.send',
    input,
    prompt,
    whyNot: whyNoReply(session),
    outcome: (sent: ReplyRow) => repliedOutcome(session, sent),
  };
  if (!session.turn) return later;
  const now = {
    name: 'reply-now',
    keys: ['i'],
    label: 'Send now',
    hint: 'tell it now',
    whyNot: whyNoReply(session, true),
  };
  return [
    {
      ...later,
      label: 'Send after this turn',
      hint: 'reply later',
      prompt: { ...prompt, hint: 'send when its turn ends' },
    },
    { ...later, ...now, input: { ...input, now: true }, prompt: { ...prompt, hint: 'send with its next tool result' } },
  ];
};

/** Each names the turns that were shown, so that one which ends meanwhile stays unread. */
const markRead: Offer = ({ session, fleet }) => {
  if (!session?.unread || !isListedAsUnread(session)) return undefined;
  const marking = (
    turns: { id: string; host: string; since: string }[],
    text: string,
  ): Pick<Offered, 'operation' | 'input' | 'outcome'> => ({
    operation: 'sessions.read',
    input: { sessions: turns.map(({ id, host, since }) => ({ id, host, since })) },
    outcome: () => ({ text, goesOn: true }),
  });
  const all = fleet?.unread ?? [];
  const one = marking([{ ...session, since: session.unread.since }], `Marked ${sessionName(session)} as read.`);
  return [
    { name: 'read', keys: ['x'], label: 'Mark as read', hint: 'read', ...one },
    {
      name: 'read-all',
      keys: ['X'],
      label: 'Mark all as read',
      hint: 'all read',
      ...marking(all, `Marked ${plural(all.length, 'turn')} as read.`),
      whyNot: all.length === 0 ? 'Nothing is unread.' : undefined,
    },
  ];
};

const dismiss: Offer = ({ session }) => {
  if (!session || isListedAsUnread(session)) return undefined;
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
    whyNot:
      DISMISSABLE.includes(mark) || (session.stalled && !session.turn)
        ? undefined
        : `A session that is ${markWords(mark)} has no mark to dismiss.`,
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

export const SESSION_ACTIONS = [reply, markRead, dismiss, sendAnyway, clearReply];
