import type { RecordKind } from './kind';
import { listFolder, within } from './read-files';
import { Shelf } from './shelf';
import { stateOfFile } from './signature';
import type { Store } from './store';

const MOST_TRIES = 200;

function statesOf(store: Store, folder: string): string {
  const files = listFolder(store, folder).filter((file) => !file.startsWith('.'));
  return files.map((file) => `${file} ${stateOfFile(store, within(folder, file))}`).join('\n');
}

/** All the records of a small folder as they stood at one moment. Readers take no lock, so it reads until none moved. */
export function readSteadily<T extends object, V extends T>(
  store: Store,
  kind: RecordKind<T, V>,
  folder: string,
): ReturnType<Shelf<T, V>['readAll']> {
  for (let tries = 1, before = statesOf(store, folder); ; tries++) {
    const all = new Shelf(store, kind, folder).readAll();
    const after = statesOf(store, folder);
    if (after === before || tries === MOST_TRIES) return all;
    before = after;
  }
}
