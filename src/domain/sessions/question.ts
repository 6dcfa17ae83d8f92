import type { Session } from '../../../schemas/session';
import { fingerprint } from '../hash';

const QUESTION = /[?？؟]["'”’*_)\]]*$/;
const REQUEST = /\b(please(?! let me know)|need you to)\b/i;

function asks(sentence: string): boolean {
  return QUESTION.test(sentence) || REQUEST.test(sentence);
}

/** A message from its last question or request to the end of that line. A row has no room for what leads up to it. */
export function questionIn(message: string): string | undefined {
  const lines = message.replace(/```[\s\S]*?```/g, '').split('\n');
  const sentences = lines
    .map((line) => line.trim().split(/(?<=[.!?]\*{0,2}) +(?![a-z])|(?<=[。！？])/))
    .findLast((each) => each.some(asks));
  if (!sentences) return undefined;
  // "Drop it? Or keep it?" is one question.
  const start = sentences.slice(0, sentences.findLastIndex(asks)).findLastIndex((each) => !asks(each)) + 1;
  return sentences.slice(start).join(' ').replaceAll('**', '');
}

/** The end of a message, which is where a question to the person stands. */
const CLOSING_CHARACTERS = 400;

/** What a session last said, and whether that may be a question. Doubt counts as one, as a "yes" would answer it. */
export interface LastTurn {
  since: string;
  text: string;
  asks: boolean;
}

export function lastTurnOf({ state, since, wait, message = '' }: Session): LastTurn {
  const text = wait?.text ?? message;
  const closing = text.slice(-CLOSING_CHARACTERS);
  return {
    since,
    text,
    asks: state === 'waiting' || wait !== undefined || (text !== '' && questionIn(closing) !== undefined),
  };
}

/** A short name for the question that a session has asked; nothing where it has asked none. */
export function questionNameOf(session: Session): string | undefined {
  const { since, text, asks } = lastTurnOf(session);
  return asks ? fingerprint([since, text.length, text.slice(-CLOSING_CHARACTERS)], 12) : undefined;
}
