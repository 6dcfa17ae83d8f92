import { LIMITS } from '../../../schemas/limits';
import type { Exchange, Session } from '../../../schemas/session';
import { millis } from '../time';
import { keptMessage, lastTurnOf, redactedStart } from './message';

// What a session's record keeps of its conversation: the task, the last exchanges, and which turns are unread.

const MOST_EXCHANGES = 6;
const MOST_UNREAD = 10;
const MOST_IN_REQUEST = 1000;

const OPENINGS =
  'y yes yeah yep yup sure ok okay k fine good great perfect lgtm agreed approved right correct n no nope thanks thank ' +
  'ja nein oui non si sí sim да нет はい 是 好 好的 继续';
const FILLERS =
  'please go ahead on continue proceed carry keep going do it that this so and then now looks sounds you to me all ' +
  'try again retry option the first second third last one both either a b c d for with lets s let';
/** An answer to a question may name its choice in this many words. */
const MOST_IN_CHOICE = 3;

/** Whether a prompt asks for something of its own. `question` is what the turn before it ended on, if anything. */
export function isRequest(text: string, question = ''): boolean {
  const wordsIn = (each: string): string[] =>
    each
      .toLowerCase()
      .split(/[\s!-/:-@[-`{-~’…，。！]+/)
      .filter(Boolean);
  const [words, openings] = [wordsIn(text.slice(0, MOST_IN_REQUEST)), OPENINGS.split(' ')];
  const empty = new Set([...openings, ...FILLERS.split(' ')]);
  const telling = words.filter((word) => !empty.has(word) && !/^\d+$/.test(word));
  if (telling.length === 0) return false;
  if (question === '') return true;
  const asked = new Set(wordsIn(question.slice(-MOST_IN_REQUEST)));
  // Chinese and Japanese put no space between words.
  const own = telling.filter((word) => !asked.has(word)).flatMap((word) => word.match(/[\u3040-\u9fff]{1,2}/g) ?? word);
  return own.length >= MOST_IN_CHOICE * (openings.includes(words[0] ?? '') ? 3 : 1);
}

function withExchange(session: Session, exchange: Exchange): Session {
  const all = [...(session.exchanges ?? []), exchange];
  const unread = all.filter(({ isUnread }) => isUnread).slice(-MOST_UNREAD);
  const isWhole = (each: Exchange): boolean =>
    each === exchange || unread.includes(each) || Buffer.byteLength(each.text) <= LIMITS.exchangeBytes;
  const exchanges = all
    .filter((each, at) => at >= all.length - MOST_EXCHANGES || unread.includes(each))
    .map((each) => (isWhole(each) ? each : { ...each, text: keptMessage(each.text, LIMITS.exchangeBytes) }));
  return { ...session, exchanges };
}

/** With its turns marked as read, up to the one that ended at `upTo`. */
export function withTurnsRead(session: Session, upTo = Number.POSITIVE_INFINITY): Session {
  const read = (each: Exchange): Exchange => (millis(each.at) <= upTo ? { ...each, isUnread: undefined } : each);
  return { ...session, exchanges: session.exchanges?.map(read) };
}

/** After the person has said `typed`, to the session as it was `before`. */
export function withRequest(session: Session, before: Session, typed: string, at: string): Session {
  const request = redactedStart(typed.trim(), MOST_IN_REQUEST);
  if (request === '') return session;
  const { asks, text } = lastTurnOf(before);
  const isTask = isRequest(request, asks && before.task ? text : '');
  const next = withExchange(session, { by: 'person', at, text: request });
  return { ...next, request, ...(isTask && { task: request, changes: undefined }) };
}

export function withInterjection(session: Session, typed: string, at: string): Session {
  return withExchange(session, { by: 'person', at, text: redactedStart(typed, MOST_IN_REQUEST) });
}

/** After a turn has ended with the session's `message`. */
export function withLastMessage(session: Session): Session {
  const { message: text, since: at } = session;
  return text ? withExchange(session, { by: 'agent', at, text, isUnread: true }) : session;
}

/** A turn that waits, for the person or for its own work, is no finished work. */
export function withLastTurn(session: Session, isFinished: boolean): Session {
  const { exchanges = [], turn } = session;
  const last = exchanges.at(-1);
  // The turn may have ended with no message.
  if (last?.by !== 'agent' || millis(last.at) < millis(turn)) return session;
  return { ...session, exchanges: exchanges.with(-1, { ...last, isUnread: isFinished || undefined }) };
}

export function unreadTurnsOf({ exchanges = [] }: Session, readUpTo = 0): Exchange[] {
  return exchanges.filter(({ isUnread, at }) => isUnread && millis(at) > readUpTo);
}
