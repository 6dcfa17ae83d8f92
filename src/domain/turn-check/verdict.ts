import type { TurnCheck } from '../../../schemas/config';
import { parseDuration } from '../text/duration';
import { HOUR, SECOND } from '../time';

export const VERDICTS = ['needs_input', 'blocked', 'working', 'parked', 'done'] as const;

export type Verdict = (typeof VERDICTS)[number];

export interface Judgement {
  verdict: Verdict;
  /** From 0 to 1. From `builtin` it says how strong the cues are, and is not a probability. */
  confidence: number;
  /** The message is not in a language that the judge knows, so the verdict says nothing. */
  isUnread?: boolean | undefined;
}

export const UNREAD_MEND =
  'Set turnCheck.provider in the config to chat or evaluate, with a model that reads the language, or to off.';

/** Below this a verdict or a placement does not apply. */
export const MIN_CONFIDENCE = 0.65;

/** An unsure verdict leaves the session plainly finished. */
export function appliedVerdict({ verdict, confidence }: Judgement): Verdict {
  return confidence >= MIN_CONFIDENCE ? verdict : 'done';
}

export function isWaiting(verdict: Verdict): boolean {
  return verdict === 'needs_input' || verdict === 'blocked';
}

/** How long a provider has for one question, retries included. */
export function timeLimitOf({ timeout }: TurnCheck): number {
  return Math.min(parseDuration(timeout) ?? HOUR, HOUR);
}

/** How long a request is left to the process that made it: its limit, and time to start and to write. */
export function requestWindowOf(settings: TurnCheck): number {
  return timeLimitOf(settings) + 10 * SECOND;
}
