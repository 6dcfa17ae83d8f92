import type { BlindSpot } from '../../domain/sessions/causes';
import { visible } from '../../domain/text/visible';
import { doubtsOf } from '../../domain/words/headline';
import { type Display, prose } from './layout';

const MOST_BLIND_SPOTS = 10;

export function mendLines(notes: readonly { message: string; mend: string }[], { colours, width }: Display): string[] {
  return notes
    .slice(0, MOST_BLIND_SPOTS)
    .flatMap(({ message, mend }) => [...prose(message, width), colours.cyan(`  ${visible(mend)}`)]);
}

export function blindSpotLines(blindSpots: readonly BlindSpot[], display: Display): string[] {
  const more = blindSpots.length - MOST_BLIND_SPOTS;
  return [...mendLines(blindSpots, display), ...(more > 0 ? [`and ${more} more: needs status --json`] : [])];
}

/** What an empty list says: `calm`, unless there are blind spots. */
export function emptyLines(
  { blindSpots = [] }: { blindSpots?: BlindSpot[] },
  calm: string,
  display: Display,
): string[] {
  if (blindSpots.length === 0) return [calm];
  return [`Nothing to show, but ${doubtsOf(blindSpots)}.`, ...blindSpotLines(blindSpots, display)];
}
