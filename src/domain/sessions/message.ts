import { LIMITS } from '../../../schemas/limits';
import type { Session } from '../../../schemas/session';
import { fingerprint } from '../hash';
import { secrets } from '../text/on-demand';
import { cut, trimmed } from '../text/visible';

// Secrets are taken out before a text is cut: a cut could split one, and so hide it from the scan.

/** The end of a text, for a provider. */
export function redactedEnd(text: string, characters: number): string {
  return secrets()
    .redact(text)
    .slice(-characters)
    .replace(/^[\udc00-\udfff]/, '');
}

/** The start of a text, with `…` where more followed. */
export function redactedStart(text: string, characters: number): string {
  const start = cut(text, characters + LIMITS.messageBytes);
  // `redact` finds more, and `withoutCredentials` also finds where a value is repeated.
  return cut(
    secrets().redact(start) === start ? start : secrets().redact(secrets().withoutCredentials(start)),
    characters,
  );
}

/** Room for the words that mark the cut. */
const MARK_BYTES = 100;

/** `bytes` from each end, in whole characters. */
function endsOf(text: string, bytes: number): [string, string] {
  const head = Buffer.from(text.slice(0, bytes)).subarray(0, bytes).toString();
  const tail = Buffer.from(text.slice(-bytes)).subarray(-bytes).toString();
  return [head.replace(/\ufffd$/, ''), tail.replace(/^\ufffd{1,3}/, '')];
}

/** What a session's record keeps of a message: all of it, or past the limit its start and its end. */
export function keptMessage(message: string, limit: number = LIMITS.messageBytes): string {
  const text = trimmed(message);
  const size = Buffer.byteLength(text);
  if (size <= limit) return secrets().withoutCredentials(text);
  const scanned = size <= 2 * LIMITS.messageBytes ? text : endsOf(text, LIMITS.messageBytes).join('\n');
  const shown = secrets().withoutCredentials(scanned);
  if (scanned === text && Buffer.byteLength(shown) <= limit) return shown;
  const half = Math.min(limit, Buffer.byteLength(shown)) / 2;
  const [head, tail] = endsOf(shown, Math.max(1, Math.floor(half) - MARK_BYTES));
  return `${head}\n\n[… cut: the middle of ${Math.ceil(size / 1024)} KiB is left out. All of it is in its pane …]\n\n${tail}`;
}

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

export function endsOnQuestion(text: string): boolean {
  return text !== '' && questionIn(text.slice(-CLOSING_CHARACTERS)) !== undefined;
}

/**
 * What a session last said, and whether that may be a question. In doubt it is one, as a "yes" could be taken for its
 * answer.
 */
export interface LastTurn {
  since: string;
  text: string;
  asks: boolean;
}

export function lastTurnOf({ state, since, wait, dialog, message = '' }: Session): LastTurn {
  const text = wait?.text ?? message;
  const leftForm = state !== 'running' && dialog?.unanswered !== undefined;
  return { since, text, asks: state === 'waiting' || wait !== undefined || leftForm || endsOnQuestion(text) };
}

/** A short name for the question that a session has asked; nothing where it has asked none. */
export function questionNameOf(session: Session): string | undefined {
  const { since, text, asks } = lastTurnOf(session);
  return asks ? fingerprint([since, text.length, text.slice(-CLOSING_CHARACTERS)], 12) : undefined;
}

/** How a wake begins. Some clients pass it on as a prompt, though no person wrote it. */
export const WAKE_PREFIX = 'needs: ';

export function isWakeNotice(prompt: string): boolean {
  return prompt.startsWith(WAKE_PREFIX) && prompt.includes('`needs wait ');
}
