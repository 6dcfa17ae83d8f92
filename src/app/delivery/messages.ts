import { rowOf } from '../../domain/needs/view';
import { type NeedWithRulings, needStateOf, seenNameOf } from '../../domain/rulings/state';
import { describeOutcome } from '../../domain/rulings/wording';
import { needIdsOfSession } from '../../store/index/session-needs';
import { NeedReader } from '../../store/records/need-reader';
import type { Context } from '../context/context';

/** Something that a session has yet to be told. Hooks and wakes carry these, and nothing else. */
export interface Message {
  /** Stays the same until the message changes, so that one wake is sent for it. */
  id: string;
  text: string;
  about: NeedWithRulings;
}

const MOST_CHARACTERS = 4000;

/** The needs that a session asked, from its own index: never by reading the whole store. */
export function needsOfSession({ store }: Context, sessionId: string, needReader?: NeedReader): NeedWithRulings[] {
  const ids = needIdsOfSession(store, sessionId);
  if (ids.length === 0) return [];
  const reader = needReader ?? new NeedReader(store);
  const seen = new Set<string>();
  return ids.flatMap((id) => reader.family(id, seen)).filter(({ need }) => need.pane.sessionId === sessionId);
}

/** A ruling that the asker has not seen; or a hold that takes back one that it has. */
export function messageAbout(found: NeedWithRulings, now: number): Message | undefined {
  const { status, inForce } = needStateOf(found);
  if (!inForce || status === 'withdrawn' || found.need.seenRuling === seenNameOf(inForce)) return undefined;
  const seen = found.rulings.find((ruling) => seenNameOf(ruling) === found.need.seenRuling);
  if (inForce.hold && (!seen || seen.hold)) return undefined;
  const whole = describeOutcome(rowOf(found, now)) + (inForce.hold ? ' That takes back the earlier ruling.' : '');
  const cut = `${whole.slice(0, MOST_CHARACTERS)}… (cut; \`needs show ${found.need.id}\` has all of it)`;
  return { id: inForce.id, text: whole.length <= MOST_CHARACTERS ? whole : cut, about: found };
}

export function messagesFor(context: Context, sessionId: string, needReader?: NeedReader): Message[] {
  return needsOfSession(context, sessionId, needReader).flatMap((found) => messageAbout(found, context.now()) ?? []);
}

/** The need is open, or its asker has yet to be told the outcome. */
export function isPending(found: NeedWithRulings): boolean {
  return needStateOf(found).status === 'open' || messageAbout(found, 0) !== undefined;
}
