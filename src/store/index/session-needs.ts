import { closeSync, existsSync, openSync } from 'node:fs';
import type { Pane } from '../../../schemas/need';
import { errnoOf } from '../../domain/errors';
import { fingerprint } from '../../domain/hash';
import { MINUTE, WEEK } from '../../domain/time';
import { listFolder, pathOf, SAFE_NAME, safeName } from '../../system/files/rooted-files';
import { changedAt } from '../../system/files/signature';
import { ensureFolder, removeEmptyFolder, removeFile } from '../files/write';
import type { Store } from '../store';

// Each session has a folder with an empty file for each of its needs, so that a hook or a repeated ask never reads
// the whole store. It is in the store, not the cache, because a sandboxed agent can write nowhere else.

const DIGEST_DIGITS = 8;
const FEW = 100;

export interface Asked {
  id: string;
  digest: string;
  pane: Pane;
}

function hostFolder({ host }: Store): string {
  return `asks/${safeName(host)}`;
}

function entryOf({ id, digest }: Asked): string {
  return `${id}.${digest.slice(0, DIGEST_DIGITS)}`;
}

function idOf(entry: string): string {
  return entry.split('.')[0] as string;
}

export function sessionIndexFolder(store: Store, sessionId: string): string {
  return `${hostFolder(store)}/${fingerprint(sessionId)}`;
}

/** Lists a need for its session. One of another host, or with no session, has no list here. */
export function addToSessionIndex(store: Store, asked: Asked): void {
  const { pane } = asked;
  if (pane.host !== store.host || pane.sessionId === '') return;
  const folder = sessionIndexFolder(store, pane.sessionId);
  const path = pathOf(store, `${folder}/${entryOf(asked)}`);
  if (existsSync(path)) return;
  ensureFolder(store, folder);
  try {
    closeSync(openSync(path, 'wx'));
  } catch (error) {
    if (errnoOf(error) !== 'EEXIST') throw error;
  }
}

/** As `addToSessionIndex` for each, with one listing of a session's folder in place of a write for each need. */
export function restoreSessionIndex(store: Store, needs: readonly Asked[]): void {
  const listings = new Map<string, Set<string>>();
  for (const asked of needs.filter(({ pane }) => pane.host === store.host && pane.sessionId !== '')) {
    const { sessionId } = asked.pane;
    const listed = listings.get(sessionId) ?? new Set(listFolder(store, sessionIndexFolder(store, sessionId)));
    listings.set(sessionId, listed);
    if (!listed.has(entryOf(asked))) addToSessionIndex(store, asked);
  }
}

/** The ids that a session asked under; with `digest`, only those that may be that same ask. */
export function needIdsOfSession(store: Store, sessionId: string, digest = ''): string[] {
  const ending = digest.slice(0, DIGEST_DIGITS);
  const files = listFolder(store, sessionIndexFolder(store, sessionId)).filter(
    (file) => /^\d/.test(file) && file.endsWith(ending),
  );
  return [...new Set(files.map(idOf))];
}

/** Drops the old entries whose need is closed and delivered. A later ruling on one lists it again. */
export function pruneSessionIndex(store: Store, liveIds: ReadonlySet<string>, now: number): void {
  const host = hostFolder(store);
  const names = listFolder(store, host).filter((each) => SAFE_NAME.test(each));
  // This can wait, so of many sessions each has its turn once an hour.
  const hasTurn = (_: string, at: number): boolean => names.length <= FEW || at % 60 === Math.floor(now / MINUTE) % 60;
  for (const folder of names.filter(hasTurn).map((name) => `${host}/${name}`)) {
    const isOld = (file: string): boolean => changedAt(store, `${folder}/${file}`) < now - WEEK;
    const closed = listFolder(store, folder).filter((file) => !liveIds.has(idOf(file)) && isOld(file));
    for (const file of closed) removeFile(store, `${folder}/${file}`);
    if (closed.length > 0) removeEmptyFolder(store, folder);
  }
}
