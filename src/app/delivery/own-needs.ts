import { type NeedWithRulings, needStateOf, seenNameOf } from '../../domain/rulings/state';
import { needIdsOfSession } from '../../store/index/session-needs';
import { NeedReader } from '../../store/records/need-reader';
import type { Context } from '../context/context';

/** The needs that a session asked, from its own list: never by reading the whole store. */
export function needsOfSession({ store }: Context, sessionId: string, needReader?: NeedReader): NeedWithRulings[] {
  const ids = needIdsOfSession(store, sessionId);
  if (ids.length === 0) return [];
  const reader = needReader ?? new NeedReader(store);
  const seen = new Set<string>();
  return ids.flatMap((id) => reader.family(id, seen)).filter(({ need }) => need.pane.sessionId === sessionId);
}

/** A ruling that the asker has not seen; or a hold that takes back one that it has. */
export function hasNews(found: NeedWithRulings): boolean {
  const { status, inForce } = needStateOf(found);
  if (!inForce || status === 'withdrawn' || found.need.seenRuling === seenNameOf(inForce)) return false;
  const seen = found.rulings.find((ruling) => seenNameOf(ruling) === found.need.seenRuling);
  return !inForce.hold || (seen !== undefined && !seen.hold);
}

/** Something is still to come to the asker. */
export function isPending(found: NeedWithRulings): boolean {
  return needStateOf(found).status === 'open' || hasNews(found);
}
