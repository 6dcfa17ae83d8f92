import { rmSync } from 'node:fs';
import { DAY } from '../../domain/time';
import { OUR_TEMPORARY } from '../../system/atomic-write';
import { listFolder, pathOf, within } from '../files/read';
import { changedAt } from '../files/signature';
import { removeFile } from '../files/write';
import type { Folder } from '../kinds/all';
import type { Store } from '../store';
import { Collection } from './collection';
import { withCollection } from './update';

export function removeExpired(store: Store, { kind, folder }: Folder, now: number): void {
  if (!kind.isExpired) return;
  const expiredIn = (collection: Collection<object>): string[] =>
    [...collection.readAll().records]
      .filter(([, record]) => kind.isExpired?.(record, now))
      .map(([name]) => collection.fileOf(name));
  if (expiredIn(new Collection(store, kind, folder)).length === 0) return;
  const remove = (collection: Collection<object>): void => {
    for (const file of expiredIn(collection)) removeFile(store, file);
  };
  withCollection(store, kind, remove, folder);
}

export function removeLeftovers(store: Store, folders: readonly string[], now: number): void {
  const files = folders.flatMap((folder) =>
    listFolder(store, folder)
      .filter((name) => name[0] === '.' && OUR_TEMPORARY.test(name))
      .map((name) => within(folder, name)),
  );
  for (const file of files)
    if (changedAt(store, file) < now - DAY) rmSync(pathOf(store, file), { recursive: true, force: true });
}
