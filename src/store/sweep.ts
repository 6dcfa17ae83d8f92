import { rmSync } from 'node:fs';
import { DAY } from '../domain/time';
import type { Folder } from './kinds/all';
import { listFolder, pathOf, within } from './read-files';
import { Shelf } from './shelf';
import { changedAt } from './signature';
import type { Store } from './store';
import { withShelf } from './update';
import { removeFile } from './write-files';

/** The name that `write-files` and `lock` give their temporary files. A sync tool's own are its business. */
const OUR_TEMPORARY = /^\.(.+\.)?[0-9a-z]+-[0-9a-z]+\.tmp$/;

export function removeExpired(store: Store, { kind, folder }: Folder, now: number): void {
  if (!kind.isExpired) return;
  const expiredIn = (shelf: Shelf<object>): string[] =>
    [...shelf.readAll().records]
      .filter(([, record]) => kind.isExpired?.(record, now))
      .map(([name]) => shelf.fileOf(name));
  if (expiredIn(new Shelf(store, kind, folder)).length === 0) return;
  const remove = (shelf: Shelf<object>): void => {
    for (const file of expiredIn(shelf)) removeFile(store, file);
  };
  withShelf(store, kind, remove, folder);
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
