import type { TurnCheck } from '../../../schemas/config';
import { parseDuration } from '../text/duration';
import { HOUR, SECOND } from '../time';

/** How long a provider has for one question, retries included. */
export function timeLimitOf({ timeout }: TurnCheck): number {
  return Math.min(parseDuration(timeout) ?? HOUR, HOUR);
}

/** How long a request is left to the process that made it: its limit, and time to start and to write. */
export function requestWindowOf(settings: TurnCheck): number {
  return timeLimitOf(settings) + 10 * SECOND;
}
