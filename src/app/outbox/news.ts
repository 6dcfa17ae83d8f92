import { fingerprint } from '../../domain/hash';
import { messageName, untoldComments } from '../../domain/rulings/news';
import { type NeedWithRulings, needStateOf } from '../../domain/rulings/state';
import { describeNews } from '../../domain/rulings/wording';
import { needIdsOfSession } from '../../store/index/session-needs';
import { NEEDS } from '../../store/kinds/all';
import { NeedReader } from '../../store/records/need-reader';
import type { Context } from '../context/context';
import { acknowledgementOf } from '../needs/asker';
import { announceForeignDefault, updateNeed } from '../needs/find';
import { present } from '../needs/show';
import { withUnreadAtPeers } from '../sync/peer-gaps';
import { cutForHook, type Message, type Steps } from './outbox';

// News of a need is pending for as long as the need's record does not say that its asker has seen it.

/** What the asker of one need has yet to be told. Its id stays the same until that changes. */
export interface News extends Message {
  text: string;
  about: NeedWithRulings;
  /** The reader that found it, which spares listing the folders again. */
  listed: NeedReader;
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

/** The need is open, or its asker has yet to be told the outcome. */
export function isPending(found: NeedWithRulings): boolean {
  return needStateOf(found).status === 'open' || messageName(found, Date.now()) !== undefined;
}

/** Whether news may come with no folder changing, as when a file is mended, a host is trusted or a deadline passes. */
function isUnsure({ hasEarlyDefault, unreadableRulings, unverified = [] }: NeedWithRulings): boolean {
  return hasEarlyDefault || unreadableRulings.length > 0 || unverified.some(({ doubt }) => doubt === 'untrusted');
}

/** With `staysEmpty` there is no news, and none can come unless a folder changes. */
export function searchForNews(context: Context, sessionId: string): { news: News[]; staysEmpty: boolean } {
  const listed = new NeedReader(context.store);
  const needs = needsOfSession(context, sessionId, listed);
  const news = needs.flatMap((about) => {
    const id = messageName(about, context.now());
    if (!id) return [];
    const text = cutForHook(describeNews(about, present(context, about)), MOST_CHARACTERS, `show ${about.need.id}`);
    return { id, text, about, listed };
  });
  return { news, staysEmpty: news.length === 0 && !needs.some(isUnsure) };
}

/** An open need has no outcome yet, so a plain wait would not return. */
function commandFor({ about }: News): string {
  const flags = `${untoldComments(about).length > 0 ? ' --comments' : ''} --timeout 1s`;
  return `\`needs wait ${about.need.id}${needStateOf(about).status === 'open' ? flags : ''}\``;
}

export const NEWS_STEPS: Steps<News> = {
  textOf: ({ text }) => text,
  wakesFor({ store }, sessionId, news) {
    const key = fingerprint([store.root, sessionId, news.map(({ id }) => id)]);
    return [{ key, notice: `there is news on what you asked. Run ${news.map(commandFor).join(' and ')} to read it.` }];
  },
  // Another hook may have told it, or the need may have been withdrawn, while we waited for the lock.
  isStillDue({ store }, { about: { need }, listed }) {
    const { seenAt, seenComments, withdrawnAt } = new NeedReader(store, listed).needs.read(need.id).record ?? need;
    return (
      seenAt === need.seenAt && withdrawnAt === need.withdrawnAt && seenComments?.length === need.seenComments?.length
    );
  },
  claim: { lock: NEEDS.folder },
  confirm(context, { about, listed }) {
    updateNeed(context, new NeedReader(context.store, listed), about, acknowledgementOf(context, about) ?? {});
    announceForeignDefault(context, about);
  },
};
