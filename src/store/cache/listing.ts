import { listFolder } from '../files/read';
import type { Store } from '../store';
import { Catalog } from './catalog';

/** A folder's names. A large folder is not listed again unless it has changed. */
export function listingOf(store: Store, folder: string): string[] {
  return folder === 'needs' || folder === 'rulings' ? new Catalog(store, folder).all() : listFolder(store, folder);
}
