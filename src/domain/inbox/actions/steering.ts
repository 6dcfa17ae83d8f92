import { type ReplyRow, whyNoResume, whyNoStop, whyNotAtReset, whyNoWork } from '../../sessions/replies';
import type { SessionRow } from '../../sessions/rows';
import { nextEntries } from '../../sessions/work';
import { plural } from '../../text/words';
import { isTold, outcomeOfReply, sessionName, type Told, toldWords } from '../../words/sessions';
import { type Action, asking, type Offer, type Outcome } from '../action';
import { sessionRef } from '../subject';
import { MARKED } from './marked';
import { repliedOutcome } from './sessions';

const stop: Offer = ({ session }) =>
  session && {
    name: 'stop',
    about: sessionRef(session),
    subject: sessionName(session),
    keys: ['s'],
    label: 'Stop its turn',
    hint: 'stop',
    operation: 'sessions.stop',
    input: { id: session.id, host: session.host, turn: session.turn },
    whyNot: whyNoStop(session),
    isExpected: session.turn !== undefined,
    confirmation: asking(`Stop its turn?${session.noReply ? ' It then goes on only from its pane.' : ''}`),
    outcome: () => ({ text: `Stopping ${sessionName(session)}. The stop is listed until it has taken effect.` }),
  };

const goOn: Offer = ({ session, type }) => {
  if (!session?.failure || type !== 'session') return undefined;
  const { id, host, failure } = session;
  if (failure.cause === 'limit')
    return {
      name: 'at-reset',
      keys: ['c'],
      label: 'Go on at the reset…',
      hint: 'go on at the reset',
      operation: 'replies.send',
      input: { id, host, question: '', atReset: true },
      prompt: {
        field: 'text',
        label: 'Tell it at the reset',
        hint: 'send then',
        initial: 'Go on.',
        presets: { 'Go on.': 'Tell it “Go on.”' },
      },
      whyNot: whyNotAtReset(session),
      isExpected: true,
      outcome: (sent: ReplyRow) => repliedOutcome(session, sent),
    };
  if (failure.cause !== 'crash') return undefined;
  return {
    name: 'resume',
    keys: ['c'],
    label: 'Resume',
    operation: 'sessions.resume',
    input: { id, host },
    whyNot: whyNoResume(session),
    isExpected: true,
    outcome: (sent: ReplyRow) => ({ text: `Resuming ${sessionName(session)}. ${outcomeOfReply(sent)}` }),
  };
};

/** The first queue has `w`, and each a digit. */
const handOut: Offer = ({ session, fleet }) => {
  if (!session || !fleet) return undefined;
  return nextEntries(fleet, session).map(({ board, key, text, digest }, at) => {
    const queue = `“${board === 'main' ? key : `${board}/${key}`}”`;
    return {
      name: `hand-out:${board}/${key}`,
      keys: at === 0 ? ['w', '1'] : at < 9 ? [String(at + 1)] : [],
      label: `Give it the next of ${queue}`,
      hint: `give ${queue}`,
      operation: 'sessions.handOut',
      input: { id: session.id, host: session.host, entry: digest },
      whyNot: whyNoWork(session),
      confirmation: {
        question: `Send this to ${sessionName(session)}, as your reply?`,
        brief: 'Send it as your reply',
        shows: text,
      },
      outcome: (sent: ReplyRow) => repliedOutcome(session, sent),
    };
  });
};

export const STEERING_ACTIONS = [stop, goOn, handOut];

function manyOutcome({ told }: { told: Told[] }): Outcome {
  const missed = told.filter((each) => !isTold(each));
  const text = `Your reply is on its way to ${told.length - missed.length} of ${plural(told.length, 'session')}.`;
  return { text, more: [...missed, ...told.filter(isTold)].map(toldWords), isWarning: missed.length > 0 };
}

/** One reply for all the marked sessions, later or now. Each goes with the question that it showed when it was marked. */
export function replyToMarked(marked: readonly SessionRow[]): Action[] {
  const sessions = marked.map(({ id, host, question = '' }) => ({ id, host, question }));
  const prompt = { field: 'text', label: `Reply to ${plural(marked.length, 'session')}`, isMessage: true } as const;
  const both = {
    about: MARKED,
    subject: 'the sessions',
    role: 'reply',
    operation: 'replies.sendAll',
    outcome: manyOutcome,
  } as const;
  return [
    {
      ...both,
      name: 'reply',
      keys: ['r'],
      label: 'Send after their turns',
      hint: `reply to ${marked.length} marked`,
      input: { sessions },
      prompt: { ...prompt, hint: 'send when their turns end' },
    },
    {
      ...both,
      name: 'reply-now',
      keys: ['i'],
      label: 'Send now',
      hint: 'tell them now',
      input: { sessions, now: true },
      prompt: { ...prompt, hint: 'send now' },
    },
  ];
}
