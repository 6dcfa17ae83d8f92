import { rmSync } from 'node:fs';
import type { Stamped } from '../../../schemas/stamp';
import { DAY } from '../../domain/time';
import { OUR_TEMPORARY } from '../../system/files/atomic-write';
import { Feed } from '../../system/files/feed';
import { listFolder, pathOf, within } from '../../system/files/rooted-files';
import { changedAt } from '../../system/files/signature';
import { removeFile } from '../files/write';
import { Index } from '../index/index';
import { everyFolder, type Folder } from '../kinds/all';
import { isExpired, type StampedKind } from '../kinds/kind';
import { forgetExpiredWords } from '../proof/proof';
import type { Store } from '../store';
import { Collection } from './collection';
import { withCollection } from './update';

/** Few enough that the lock is owned for a moment only. */
const BATCH = 1000;
const NEVER = Number.MAX_SAFE_INTEGER;

/** The names of a folder's records that have expired. It reads only the records that have changed. */
export function expiredNames(collection: Collection<object>, feed: Feed, now: number): string[] {
  const { kind } = collection;
  if (!kind.expiresAt) return [];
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

function removeExpired(store: Store, feed: Feed, place: Folder, now: number): void {
  const due = expiredNames(new Collection(store, place.kind, place.folder, feed), feed, now);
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
    removeExpired(store, feed, place, now);
    removeLeftovers(store, place.folder, feed.others, now);
    if (place.kind.isWord) forgetExpiredWords(store, place.kind as StampedKind<Stamped>, now);
  }
  removeLeftovers(store, 'locks', listFolder(store, 'locks'), now);
}
