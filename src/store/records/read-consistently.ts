import { listFolder, within } from '../files/read';
import { stateOfFile } from '../files/signature';
import type { RecordKind } from '../kinds/kind';
import type { Store } from '../store';
import { Collection } from './collection';

const MOST_TRIES = 200;

function statesOf(store: Store, folder: string): string {
  const files = listFolder(store, folder).filter((file) => !file.startsWith('.'));
  return files.map((file) => `${file} ${stateOfFile(store, within(folder, file))}`).join('\n');
}

/** All the records of a small folder as they stood at one moment. Readers take no lock, so it rereads until none changed. */
export function readConsistently<T extends object, V extends T>(
  store: Store,
  kind: RecordKind<T, V>,
  folder: string,
): ReturnType<Collection<T, V>['readAll']> {
  for (let tries = 1, before = statesOf(store, folder); ; tries++) {
    const all = new Collection(store, kind, folder).readAll();
    const after = statesOf(store, folder);
    if (after === before || tries === MOST_TRIES) return all;
    before = after;
  }
}
