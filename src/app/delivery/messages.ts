import { messageName } from '../../domain/rulings/news';
import { type NeedWithRulings, needStateOf } from '../../domain/rulings/state';
import { describeNews } from '../../domain/rulings/wording';
import { needIdsOfSession } from '../../store/index/session-needs';
import { NeedReader } from '../../store/records/need-reader';
import type { Context } from '../context/context';
import { present } from '../needs/show';
import { withUnreadAtPeers } from '../sync/peer-gaps';

/** Something that a session has yet to be told. Hooks and wakes carry these, and nothing else. */
export interface Message {
  /** Stays the same until the message changes, so that one wake is sent for it. */
  id: string;
  text: string;
  about: NeedWithRulings;
}

const MOST_CHARACTERS = 4000;

/** The needs that a session asked, from its own index: never by reading the whole store. */
export function needsOfSession(context: Context, sessionId: string, needReader?: NeedReader): NeedWithRulings[] {
  const { store } = context;
  const ids = needIdsOfSession(store, sessionId);
  if (ids.length === 0) return [];
  const reader = needReader ?? new NeedReader(store);
  const seen = new Set<string>();
  return ids
    .flatMap((id) => reader.family(id, seen))
    .filter(({ need: { pane } }) => pane.sessionId === sessionId && pane.host === store.host)
    .map((found) => withUnreadAtPeers(context, found));
}

function messageAbout(context: Context, found: NeedWithRulings): Message[] {
  const id = messageName(found, context.now());
  if (!id) return [];
  const whole = describeNews(found, present(context, found));
  const cut = `${whole.slice(0, MOST_CHARACTERS)}… (cut; \`needs show ${found.need.id}\` has all of it)`;
  return [{ id, text: whole.length <= MOST_CHARACTERS ? whole : cut, about: found }];
}

export function messagesAbout(context: Context, needs: NeedWithRulings[]): Message[] {
  return needs.flatMap((found) => messageAbout(context, found));
}

/** The need is open, or its asker has yet to be told the outcome. */
export function isPending(found: NeedWithRulings): boolean {
  return needStateOf(found).status === 'open' || messageName(found, Date.now()) !== undefined;
}

/** It may bring a message with no folder changing. */
export function isUnsure(found: NeedWithRulings): boolean {
  return (
    Boolean(found.hasEarlyDefault) ||
    found.unreadableRulings.length > 0 ||
    found.unverified?.some(({ doubt }) => doubt === 'untrusted') === true
  );
}
