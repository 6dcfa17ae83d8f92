import { createFiles } from '../files/create-many';
import { stateOfFile } from '../files/signature';
import { isExpired } from '../kinds/kind';
import type { Progress } from '../progress';
import type { Step, SyncSide } from './reconcile';

type Side = SyncSide<object, object>;

const BATCH = { files: 1000, bytes: 8 * 1024 * 1024 };

/** The bytes of a record that `reconcile` would only copy, as they are, from one side to the other. */
function plainCopy(from: Side, to: Side, name: string): Uint8Array | undefined {
  const { kind } = from.collection;
  if (stateOfFile(to.store, to.collection.fileOf(name)) !== '') return undefined;
  const [version] = from.collection.versions(name).readable;
  if (!version || isExpired(kind, version.record, Date.now())) return undefined;
  const isEdited = 'stamp' in version.record && kind.merger.prepare(version.record) !== version.record;
  return isEdited ? undefined : version.bytes;
}

/**
 * Copies, in batches, the records that one side lacks and that need no merge: nearly all of a first sync. It gives the
 * names that are left to reconcile.
 */
export function copyNew(
  from: Side,
  to: Side,
  names: readonly string[],
  onStep: (step: Step) => void,
  onProgress: Progress | undefined,
): string[] {
  const contested = new Set([from, to].flatMap(({ collection }) => collection.namesWithCopies()));
  const copied = new Set<string>();
  for (let at = 0; at < names.length; ) {
    onProgress?.(at, names.length);
    const batch = new Map<string, Uint8Array>();
    for (let size = 0; at < names.length && batch.size < BATCH.files && size < BATCH.bytes; at++) {
      const name = names[at] as string;
      const bytes = contested.has(name) ? undefined : plainCopy(from, to, name);
      if (bytes) batch.set(to.collection.fileOf(name), bytes);
      size += bytes?.length ?? 0;
    }
    if (batch.size === 0) continue;
    const onCreated = (file: string): void => {
      copied.add(file);
      onStep({ action: 'write', root: to.store.root, file });
    };
    const onFlushed = (): void => onProgress?.(copied.size, names.length);
    createFiles(to.store, to.collection.folder, batch, { onCreated, onFlushed });
  }
  return names.filter((name) => !copied.has(to.collection.fileOf(name)));
}
