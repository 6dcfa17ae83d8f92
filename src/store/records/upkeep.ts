import { rmSync } from 'node:fs';
import { basename } from 'node:path';
import type { Stamped } from '../../../schemas/stamp';
import { ID_LENGTH } from '../../domain/needs/ids';
import { DAY } from '../../domain/time';
import { OUR_TEMPORARY } from '../../system/atomic-write';
import { changedAt } from '../../system/files/signature';
import { encodeRecord } from '../codec/records';
import { listFolder, pathOf, readBytes, within } from '../files/read';
import { removeFile, replaceFile, withLock } from '../files/write';
import { Feed } from '../index/feed';
import { Index } from '../index/index';
import { everyFolder, type Folder, NEEDS, RULINGS } from '../kinds/all';
import type { StampedKind } from '../kinds/kind';
import { isExpired } from '../kinds/kind';
import { keptRulings } from '../proof/rulings';
import { forgetExpiredWords } from '../proof/words';
import type { Store } from '../store';
import { keepVersion } from '../sync/reconcile';
import type { Unreadable } from './collection';
import { Collection } from './collection';
import { LOST_RULING } from './need-reader';
import { withCollection } from './update';

/** Few enough that the lock is owned for a moment only. */
const BATCH = 1000;
const NEVER = Number.MAX_SAFE_INTEGER;

/** The names of a folder's records that have expired. It reads only the records that have changed. */
export function expiredNames(feed: Feed, { kind, folder }: Folder, now: number): string[] {
  if (!kind.expiresAt) return [];
  const collection = new Collection(feed.store, kind, folder, feed);
  const index = new Index<number, number>(
    { feeds: [feed], copied: collection.namesWithCopies() },
    {
      name: 'expiry',
      read: (name) => {
        const { record } = collection.read(name);
        return { value: record && kind.expiresAt?.(record) };
      },
      summarise: (times) => times.reduce((first, at) => Math.min(first, at), NEVER),
    },
  ).refresh();
  const due = index.keys().filter((key) => (index.summary(key) ?? NEVER) < now);
  return [...index.active, ...due.flatMap((key) => [...index.values(key)])].flatMap(([name, at]) =>
    at < now ? name : [],
  );
}

function removeExpired(feed: Feed, place: Folder, now: number): void {
  const { store } = feed;
  const due = expiredNames(feed, place, now);
  for (let at = 0; at < due.length; at += BATCH) {
    withCollection(store, place.kind, (collection) => {
      for (const name of due.slice(at, at + BATCH)) {
        const { record } = collection.read(name);
        if (record && isExpired(place.kind, record, now)) removeFile(store, collection.fileOf(name));
      }
    });
  }
}

/** Removes, among these files of a folder, the day-old pointers and what a killed writer has left. */
export function removeLeftovers(store: Store, folder: string, names: readonly string[], now: number): void {
  for (const file of names.filter((name) => OUR_TEMPORARY.test(name)).map((name) => within(folder, name)))
    if (changedAt(store, file) < now - DAY) rmSync(pathOf(store, file), { recursive: true, force: true });
}

/** Removes what has expired or was left by a killed process. It never removes a need or a ruling. */
export function tidyRecords(store: Store, now: number): void {
  for (const place of everyFolder(store)) {
    const feed = new Feed(store, place.kind, place.folder);
    removeExpired(feed, place, now);
    removeLeftovers(store, place.folder, feed.others, now);
    if (place.kind.isWord) forgetExpiredWords(store, place.kind as StampedKind<Stamped>, now);
  }
  removeLeftovers(store, 'locks', listFolder(store, 'locks'), now);
}

/** Puts proven rulings back where their files were removed or changed, so that they reach the other hosts too. */
export function restoreRulings(store: Store, unreadable: readonly Unreadable[]): boolean {
  const lost = unreadable.filter(({ problem }) => problem === LOST_RULING);
  for (const { file } of lost) {
    const id = basename(file, RULINGS.extension);
    const ruling = keptRulings(store, id.slice(0, ID_LENGTH)).find((each) => each.id === id);
    if (!ruling) continue;
    withLock(store, NEEDS.folder, (locked) => {
      const changed = readBytes(locked, file);
      if (changed) keepVersion(locked, file, 'lost', changed);
      replaceFile(locked, file, encodeRecord(ruling, RULINGS.schema, RULINGS.extension));
    });
  }
  return lost.length > 0;
}
