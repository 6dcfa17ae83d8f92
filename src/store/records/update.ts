import type { Stamped, Write } from '../../../schemas/stamp';
import { NeedsError } from '../../domain/errors';
import { nextWrite, successor, type Version } from '../../domain/merge/stamps';
import { within } from '../../system/files/rooted-files';
import { encodeRecord } from '../codec/records';
import { createFile, pointToChange, replaceFile, touch, withLock } from '../files/write';
import type { RecordKind, StampedKind } from '../kinds/kind';
import type { Store } from '../store';
import { reconcile, setAside } from '../sync/reconcile';
import { Collection, type Damaged } from './collection';

export type { StampedKind };
export type StampedCollection<T extends Stamped> = Collection<T, Version<T>>;

interface Signer {
  by: string;
  now: number;
  /** The new content does not build on the old, so an unreadable file is set aside instead of stopping the write. */
  startsOver?: boolean;
}

/** Gives the next content, or nothing to leave the record as it is. */
type Change<T> = (current: Version<T> | undefined, write: Write) => T | undefined;

export function unreadableError({ file, problem }: Damaged): NeedsError {
  return new NeedsError(
    'fault',
    `${file} cannot be read: ${problem}`,
    'Mend the file; `needs check` names each defect.',
  );
}

/** Runs `work` on a folder as its only writer. */
export function withCollection<T extends object, V extends T, R>(
  store: Store,
  kind: RecordKind<T, V>,
  work: (collection: Collection<T, V>) => R,
  folder = kind.folder,
): R {
  return withLock(store, folder, (locked) => work(new Collection(locked, kind, folder)));
}

/** Merges the record's conflict copies first: a new stamp outranks them all, so a losing version must be saved now. */
function folded<T extends Stamped>(collection: StampedCollection<T>, name: string): StampedCollection<T> {
  const contested = collection.namesWithCopies();
  if (!contested.includes(name)) return collection;
  const { store, kind } = collection;
  const steps = (kind.collisions ? contested : [name]).flatMap((each) => reconcile([{ collection, store }], each));
  for (const { action, file } of steps) if (action === 'conflict') store.onConflict?.(file);
  return new Collection(collection.store, collection.kind, collection.folder);
}

/** Changes one record of a collection from `withCollection`, and gives the record as it then stands. */
export function update<T extends Stamped>(
  listed: StampedCollection<T>,
  name: string,
  signer: Signer,
  change: Change<T>,
): Version<T> | undefined {
  const collection = folded(listed, name);
  const { store, kind } = collection;
  const { record, readable, damaged } = collection.read(name);
  if (damaged[0] && !signer.startsOver) throw unreadableError(damaged[0]);
  const current = record && kind.merger.prepare(record);
  const write = nextWrite(current, store.writer, signer.now);
  const content = change(current, write);
  if (!content) return current;
  const next = successor(current, content, write, { host: store.host, by: signer.by });
  const bytes = encodeRecord(next, kind.schema, kind.extension, readable);
  for (const file of damaged) setAside(store, collection.fileOf(name), file);
  replaceFile(store, collection.fileOf(name), bytes);
  if (current && kind.mayReopen?.(current, next)) pointToChange(store, collection.fileOf(name));
  return next;
}

/** Writes a new record. It gives false, and writes nothing, where the name is taken. */
export function create<T extends object, V extends T>(
  store: Store,
  kind: RecordKind<T, V>,
  name: string,
  record: T,
): boolean {
  const bytes = encodeRecord(record, kind.schema, kind.extension);
  const isCreated = createFile(store, within(kind.folder, name + kind.extension), bytes);
  if (isCreated && kind.belongsTo) touch(store, kind.belongsTo(record));
  return isCreated;
}

export function firstVersion<T extends Stamped>(store: Store, content: T, { by, now }: Signer): Version<T> {
  return successor(undefined, content, nextWrite(undefined, store.writer, now), { host: store.host, by });
}
