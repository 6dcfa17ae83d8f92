import { type Case, seenNameOf, standingOf } from '../../domain/rulings/standing';
import { askedIds } from '../../store/asks';
import { Cases } from '../../store/cases';
import type { Context } from '../context';

/** The needs that a session asked, from its own list: never by reading the whole store. */
export function needsOfSession({ store }: Context, sessionId: string, cases?: Cases): Case[] {
  const ids = askedIds(store, sessionId);
  if (ids.length === 0) return [];
  const reader = cases ?? new Cases(store);
  const seen = new Set<string>();
  return ids.flatMap((id) => reader.family(id, seen)).filter(({ need }) => need.pane.sessionId === sessionId);
}

/** A ruling that the asker has not seen; or a hold that takes back one that it has. */
export function hasNews(found: Case): boolean {
  const { status, inForce } = standingOf(found);
  if (!inForce || status === 'withdrawn' || found.need.seenRuling === seenNameOf(inForce)) return false;
  const seen = found.rulings.find((ruling) => seenNameOf(ruling) === found.need.seenRuling);
  return !inForce.hold || (seen !== undefined && !seen.hold);
}

/** Something is still to come to the asker. */
export function isPending(found: Case): boolean {
  return standingOf(found).status === 'open' || hasNews(found);
}
