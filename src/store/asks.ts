import { closeSync, openSync } from 'node:fs';
import type { Pane } from '../../schemas/need';
import { errnoOf } from '../domain/errors';
import { fingerprint } from '../domain/hash';
import { listFolder, pathOf } from './read-files';
import type { Store } from './store';
import { ensureFolder } from './write-files';

// Each session has a folder with an empty file for each of its needs, so that a hook or a repeated ask never reads
// the whole store. It is in the store, not the cache, because a sandboxed agent can write nowhere else.

export const ASKS = 'asks';
const DIGEST_DIGITS = 8;

export interface Asked {
  id: string;
  digest: string;
  pane: Pane;
}

export function asksFolder(store: Store, sessionId: string): string {
  return `${ASKS}/${fingerprint([store.host, sessionId])}`;
}

/** Lists a need for its session. One of another host, or with no session, has no list here. */
export function trackAsk(store: Store, { id, digest, pane }: Asked): void {
  if (pane.host !== store.host || pane.sessionId === '') return;
  const folder = asksFolder(store, pane.sessionId);
  ensureFolder(store, folder);
  try {
    closeSync(openSync(pathOf(store, `${folder}/${id}.${digest.slice(0, DIGEST_DIGITS)}`), 'wx'));
  } catch (error) {
    if (errnoOf(error) !== 'EEXIST') throw error;
  }
}

/** The ids that a session asked under; with `digest`, only those that may be that same ask. */
export function askedIds(store: Store, sessionId: string, digest = ''): string[] {
  const ending = digest.slice(0, DIGEST_DIGITS);
  const files = listFolder(store, asksFolder(store, sessionId)).filter(
    (file) => /^\d/.test(file) && file.endsWith(ending),
  );
  return [...new Set(files.map((file) => file.split('.')[0] as string))];
}
