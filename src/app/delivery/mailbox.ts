import { MINUTE } from '../../domain/time';
import { readCache, writeCache } from '../../store/cache/cache-file';
import { hasReliableFolderTimes, signatureOf } from '../../store/files/signature';
import { needIdsOfSession, sessionIndexFolder } from '../../store/index/session-needs';
import type { Context } from '../context/context';

/** `not-yet` may turn into a message with no folder changing, as when a file is mended or a deadline passes. */
export type Delivery = 'told' | 'nothing' | 'not-yet';

/** Some mounts never change a folder's times. There, a search that found nothing is trusted for this long at most. */
const GOOD_FOR_MS = 10_000;

/**
 * Keeps a hook cheap between tool calls. It gives nothing where the session has no needs, or where no file has changed
 * since a delivery last found nothing. Otherwise it gives the function to call with the next delivery's result.
 */
export function openMailbox(context: Context, sessionId: string): ((delivery: Delivery) => boolean) | undefined {
  const { store } = context;
  if (needIdsOfSession(store, sessionId).length === 0) return undefined;
  const folder = sessionIndexFolder(store, sessionId);
  const signatures = ['needs', 'rulings', folder].map((path) => signatureOf(store, path));
  const state = `${hasReliableFolderTimes(store) || Math.floor(context.now() / GOOD_FOR_MS)} ${signatures.join(' ')}`;
  const file = `${store.cache}/${folder}`;
  // The feed may find a file later that came in the instant of a write of ours, so the result is good for a minute.
  const forNow = `${state} ${Math.floor(Date.now() / MINUTE)}`;
  if (readCache(file)?.toString() === forNow) return undefined;
  return (delivery) => {
    if (delivery === 'nothing' && !signatures.includes(Number.NaN)) writeCache(file, () => Buffer.from(forNow));
    return delivery === 'told';
  };
}
