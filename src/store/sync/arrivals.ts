import { type Folder, placeOf } from '../kinds/all';
import { Collection, type Versions } from '../records/collection';
import type { Store } from '../store';
import { reconcileAll, type SyncOptions } from './sync';

/** A change costs no listing of its folder. A sync tool's copies go unseen, and stay until they are folded in. */
const UNLISTED: string[] = [];

/** A folder of a store on another host, as far as its files have arrived. Each is decoded once. */
class Arrived extends Collection<object> {
  readonly sent = new Map<string, Uint8Array>();
  readonly arrivedNames: string[] = [];
  private readonly decoded = new Map<string, Versions<object>>();

  override versions(name: string): Versions<object> {
    const versions = this.decoded.get(name) ?? super.versions(name);
    this.decoded.set(name, versions);
    return versions;
  }

  protected override bytesOf(file: string): Uint8Array | undefined {
    return this.sent.get(file);
  }
}

export function unlisted(store: Store, { kind, folder }: Folder): Collection<object> {
  return new Collection(store, kind, folder, UNLISTED);
}

/**
 * Merges the files that came from `peer` into the store, by the same rules as between two folders. One that is no
 * valid record is never written, and is reported as unreadable at `peer`.
 */
export function mergeArrivals(
  store: Store,
  peer: string,
  files: ReadonlyMap<string, Uint8Array>,
  options: SyncOptions,
): void {
  const far = { ...store, root: peer };
  const folders = new Map<string, Arrived>();
  for (const [file, bytes] of files) {
    const place = placeOf(file);
    if (!place) {
      options.onStep({ action: 'unreadable', root: peer, file, problem: 'is no record that this release knows' });
      continue;
    }
    const arrived = folders.get(place.folder) ?? new Arrived(far, place.kind, place.folder, UNLISTED);
    folders.set(place.folder, arrived);
    arrived.sent.set(file, bytes);
    arrived.arrivedNames.push(place.name);
  }
  for (const arrived of folders.values()) {
    const readable = arrived.arrivedNames.filter((name) => {
      const [damaged] = arrived.versions(name).damaged;
      if (damaged) options.onStep({ action: 'unreadable', root: peer, file: damaged.file, problem: damaged.problem });
      return !damaged;
    });
    const ours = { store, collection: unlisted(store, arrived) };
    reconcileAll([ours, { store: far, collection: arrived, isRemote: true }], readable, options);
  }
}
