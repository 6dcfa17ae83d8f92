import type { Session } from '../../../schemas/session';
import { HOUR, millis } from '../time';

export const ENDED_SHOWN_FOR = HOUR;

/** Its record says that it ended too long ago to be listed, and left nothing open. */
export function hasLongEnded({ state, since, dialog, awaitsVerdict }: Session, now: number): boolean {
  return state === 'ended' && millis(since) <= now - ENDED_SHOWN_FOR && !dialog && !awaitsVerdict;
}
