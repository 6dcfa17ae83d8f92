import type { BlindSpot } from '../../domain/sessions/causes';
import type { Unreadable } from '../../store/records/collection';
import type { Context } from '../context/context';

export interface WithBlindSpots {
  /** Present where the list is empty: why something may be missing from it. */
  blindSpots?: BlindSpot[];
}

/** An empty list reads as calm, so it names the fleet's blind spots. Finding them takes as long as `status` does. */
export function withBlindSpots<T extends { unreadable: Unreadable[] }>(
  context: Context,
  listing: T,
  rows: readonly unknown[],
): T & WithBlindSpots {
  if (rows.length > 0) return listing;
  const { indexedStatus } = require('./status') as typeof import('./status');
  const { blindSpots } = indexedStatus(context, { countsDefaults: true, alsoUnreadable: listing.unreadable });
  return { ...listing, blindSpots };
}
