import { listFolder } from '../files/read';
import type { Store } from '../store';
import { Catalog, OTHER } from './catalog';

export function catalogOf(store: Store, folder: string): Catalog | undefined {
  return folder === 'needs' || folder === 'rulings' ? new Catalog(store, folder) : undefined;
}

/** A folder's names. A large folder is not listed again unless it has changed. */
export function listingOf(store: Store, folder: string): string[] {
  return catalogOf(store, folder)?.all() ?? listFolder(store, folder);
}

/** Enough of a folder's names to hold all that are no record's own, such as conflict copies. */
export function otherFilesOf(store: Store, folder: string): string[] {
  return catalogOf(store, folder)?.files(OTHER) ?? listFolder(store, folder);
}
