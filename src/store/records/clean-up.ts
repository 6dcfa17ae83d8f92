import { rmSync } from 'node:fs';
import { DAY } from '../../domain/time';
import { OUR_TEMPORARY } from '../../system/files/atomic-write';
import { seldomIfLarge } from '../cache/seldom';
import { listFolder, pathOf, within } from '../files/read';
import { changedAt } from '../files/signature';
import { removeFile } from '../files/write';
import { readIndexed } from '../index/settled-index';
import type { Folder } from '../kinds/all';
import { isExpired } from '../kinds/kind';
import type { Store } from '../store';
import { withCollection } from './update';

/** Few enough that the lock is held for a moment only. */
const BATCH = 1000;
const NEVER = Number.MAX_SAFE_INTEGER;

function namesDue(store: Store, kind: Folder['kind'], now: number): string[] {
  const outlineOf = (record: object): { at: number } | undefined => {
    const at = kind.expiresAt?.(record) ?? (kind.isBulky ? NEVER : undefined);
    return at === undefined ? undefined : { at };
  };
  const summarise = (outlines: { at: number }[]): number =>
    outlines.reduce((first, { at }) => Math.min(first, at), NEVER);
  // A removal can wait for the next scan. A bulky record must get its outline at once, or the cache would hold a copy.
  const indexed = readIndexed(
    store,
    kind,
    { name: 'expiry', outlineOf, summarise },
    kind.isBulky ? 'if-changed' : 'if-reopened',
  );
  const settled = indexed.summary < now ? [...indexed.outlines()].filter(({ at }) => at < now) : [];
  const active = [...indexed.active].filter(([, record]) => isExpired(kind, record, now));
  return [...settled.map(({ name }) => name), ...active.map(([name]) => name)];
}

export function removeExpired(store: Store, { kind }: Folder, now: number): void {
  const due = kind.expiresAt ? namesDue(store, kind, now) : [];
  for (let at = 0; at < due.length; at += BATCH) {
    withCollection(store, kind, (collection) => {
      for (const name of due.slice(at, at + BATCH)) {
        const { record } = collection.read(name);
        if (record && isExpired(kind, record, now)) removeFile(store, collection.fileOf(name));
      }
    });
  }
}

export function removeLeftovers(store: Store, folders: readonly string[], now: number): void {
  for (const folder of folders) {
    seldomIfLarge(store, `leftovers/${folder || 'top'}`, now, () => {
      const names = listFolder(store, folder);
      const files = names
        .filter((name) => name[0] === '.' && OUR_TEMPORARY.test(name))
        .map((name) => within(folder, name));
      for (const file of files)
        if (changedAt(store, file) < now - DAY) rmSync(pathOf(store, file), { recursive: true, force: true });
      return names.length;
    });
  }
}
