import type { Reply } from '../../../schemas/reply';
import { fingerprint } from '../../domain/hash';
import { MINUTE, millis } from '../../domain/time';
import { needIdsOfSession, sessionIndexFolder } from '../../store/index/session-needs';
import { readCache, writeCache } from '../../system/files/cache-file';
import { listFolder } from '../../system/files/rooted-files';
import { hasReliableFolderTimes, signatureOf } from '../../system/files/signature';
import { isClaimed } from '../../system/state/folder';
import { queuedReplies } from '../../system/state/reply-queue';
import type { Context } from '../context/context';
import type { News } from './news';
import type { Batch, Look, Message, MessageKind, Moment } from './outbox';

// The kinds of message, and how to list what is pending. Every hook loads this file; the rest is loaded on demand.

const later = {
  news: () => require('./news') as typeof import('./news'),
  replies: () => require('./replies') as typeof import('./replies'),
};

/** With a quick look, the signatures are checked only where a name shows that something has come for this session. */
function queuedFor(context: Context, sessionId: string, look: Look): Reply[] {
  const isUntaken = (name: string): boolean =>
    name.startsWith(fingerprint(`session ${sessionId}`, 12)) &&
    !isClaimed(context.env, 'signed', name.replace('.json', ''));
  if (look !== 'quick' || listFolder(context.store, 'signed').some(isUntaken))
    later.replies().acceptSignedReplies(context, sessionId);
  return queuedReplies(context.env, sessionId);
}

/** A stop has no text for the agent, so no carrier claims it: `orders.ts` has it until its turn has ended. */
export function pendingStops(context: Context, sessionId: string): Reply[] {
  return queuedFor(context, sessionId, 'quick').filter(({ order }) => order === 'stop');
}

/** What the person has typed for a session, and the note of an answer that its client could not pass on. */
const REPLIES: MessageKind<Reply> = {
  isPersonsWords: true,
  isTiedToTurn: true,
  pending: (context, sessionId, look) => queuedFor(context, sessionId, look).filter(({ order }) => !order),
  fits({ dialogId, when, notBefore }, { isInTurn, mayStartTurn }, now) {
    if (dialogId || when === 'next-turn') return Boolean(dialogId) || isInTurn();
    return millis(notBefore) <= now && ((when === 'now' && isInTurn()) || mayStartTurn());
  },
  steps: () => later.replies().REPLY_STEPS,
};

/** Some mounts never change a folder's times. There, a search that found nothing is trusted for this long at most. */
const GOOD_FOR_MS = 10_000;

/** Keeps a hook cheap between tool calls: it reads no need where no folder has changed since a search found nothing. */
function pendingNews(context: Context, sessionId: string, look: Look): News[] {
  const { store } = context;
  if (needIdsOfSession(store, sessionId).length === 0) return [];
  if (look === 'full') return later.news().searchForNews(context, sessionId).news;
  const folder = sessionIndexFolder(store, sessionId);
  const signatures = ['needs', 'rulings', folder].map((path) => signatureOf(store, path));
  const state = `${hasReliableFolderTimes(store) || Math.floor(context.now() / GOOD_FOR_MS)} ${signatures.join(' ')}`;
  // A file that came in the instant of one of our writes reaches the feed only later, so the note lasts a minute at most.
  const note = `${state} ${Math.floor(Date.now() / MINUTE)}`;
  const file = `${store.cache}/${folder}`;
  if (readCache(file)?.toString() === note) return [];
  const { news, staysEmpty } = later.news().searchForNews(context, sessionId);
  if (staysEmpty && !signatures.includes(Number.NaN)) writeCache(file, () => Buffer.from(note));
  return news;
}

/** Rulings, holds, comments and withdrawals on what a session asked. */
const NEWS: MessageKind<News> = {
  isPersonsWords: false,
  isTiedToTurn: false,
  pending: pendingNews,
  steps: () => later.news().NEWS_STEPS,
};

/** Every kind of message, the most urgent first. */
export const MESSAGE_KINDS: MessageKind[] = [REPLIES, NEWS];

/** The pending messages, kind by kind. A kind is looked at only once the batches before it have been passed over. */
export function* pendingFor(
  context: Context,
  sessionId: string,
  kinds: MessageKind[],
  look: Look,
  moment?: Moment,
): Generator<Batch> {
  for (const kind of kinds) {
    const fits = (message: Message): boolean => !moment || (kind.fits?.(message, moment, context.now()) ?? true);
    const messages = kind.pending(context, sessionId, look).filter(fits);
    if (messages.length > 0) yield { kind, sessionId, messages };
  }
}

/** Offers batches to a carrier until it has taken one. */
export function carryFirst(batches: Iterable<Batch>, carry: (batch: Batch) => boolean): boolean {
  for (const batch of batches) if (carry(batch)) return true;
  return false;
}
