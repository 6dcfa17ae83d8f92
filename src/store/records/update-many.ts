import type { Stamped } from '../../../schemas/stamp';
import { nextWrite, successor, type Version } from '../../domain/merge/stamps';
import { encodeRecord } from '../codec/records';
import { createFiles } from '../files/create-many';
import { stateOfFile } from '../files/signature';
import type { Store } from '../store';
import { Collection } from './collection';
import { type Signer, type StampedKind, update, withCollection } from './update';

/** Few enough that the lock is held for a moment only. */
const BATCH = 500;

/**
 * As `update` for many records, with one listing and few waits for the disk. A record that somebody else changes
 * meanwhile is left as they wrote it.
 */
export function updateMany<T extends Stamped>(
  store: Store,
  kind: StampedKind<T>,
  names: readonly string[],
  { by, now }: Signer,
  change: (current: Version<T>) => T | undefined,
): void {
  const collection = new Collection(store, kind);
  const copied = new Set(collection.namesWithCopies());
  for (const name of names.filter((each) => copied.has(each)))
    withCollection(store, kind, (locked) =>
      update(locked, name, { by, now, startsOver: true }, (current) => current && change(current)),
    );
  const plain = names.filter((name) => !copied.has(name));
  for (let at = 0; at < plain.length; at += BATCH) {
    const states = new Map<string, string>();
    const files = new Map<string, Uint8Array>();
    for (const name of plain.slice(at, at + BATCH)) {
      const file = collection.fileOf(name);
      states.set(file, stateOfFile(store, file));
      const { record, readable } = collection.read(name);
      const current = record && kind.merger.prepare(record);
      const content = current && change(current);
      if (!content) continue;
      const next = successor(current, content, nextWrite(current, store.writer, now), { host: store.host, by });
      files.set(file, encodeRecord(next, kind.schema, kind.extension, readable));
    }
    if (files.size > 0)
      createFiles(store, kind.folder, files, { mayReplace: (file) => stateOfFile(store, file) === states.get(file) });
  }
}
