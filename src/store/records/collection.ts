import { asNeedsError, NeedsError, type Problem } from '../../domain/errors';
import { secrets } from '../../domain/text/on-demand';
import { Feed, ownFilePattern } from '../../system/files/feed';
import { listFolder, readBytes, within } from '../../system/files/rooted-files';
import { stateOfFile } from '../../system/files/signature';
import { decodeRecord } from '../codec/records';
import type { RecordKind } from '../kinds/kind';
import type { Store } from '../store';

interface MergedVersions<V> {
  /** The one record that keeps the name. */
  record: V;
  /** Other records that had drawn the same name, each with the name that it moves to. */
  moved: { name: string; record: V }[];
}

/** Makes one record of all the versions found under one name. There must be at least one. */
export function mergeVersions<T extends object, V extends T>(
  kind: RecordKind<T, V>,
  versions: readonly V[],
): MergedVersions<V> {
  const byIdentity = new Map<string, V>();
  for (const version of versions) {
    const identity = kind.collisions?.identityOf(version) ?? '';
    const known = byIdentity.get(identity);
    byIdentity.set(identity, known ? kind.merger.merge(known, version) : version);
  }
  const records = [...byIdentity.values()];
  const [keeper, ...moved] = records.length > 1 ? (kind.collisions?.part(records) ?? []) : [];
  return { record: keeper?.record ?? (records[0] as V), moved };
}

export interface Unreadable {
  /** Its path in the store. */
  file: string;
  problem: string;
}

export interface Damaged extends Unreadable {
  problems: Problem[];
  bytes?: Uint8Array | undefined;
}

export interface Versions<T> {
  readable: { file: string; bytes: Uint8Array; record: T }[];
  damaged: Damaged[];
}

export interface Reading<T> extends Versions<T> {
  record: T | undefined;
}

export function unreadableOf({ file, problem }: Unreadable): Unreadable {
  return { file, problem };
}

/** Each file once, in order, and without its bytes. */
export function distinct(unreadable: readonly Unreadable[]): Unreadable[] {
  const byFile = new Map(unreadable.map((each) => [each.file, unreadableOf(each)]));
  return [...byFile.values()].sort((a, b) => (a.file < b.file ? -1 : 1));
}

/** One folder of records, as it was listed at one moment. Conflict copies are merged into their records as they are read. */
export class Collection<T extends object, V extends T = T> {
  /** The files that are no record's own, such as conflict copies. */
  readonly others: readonly string[];
  private readonly exact: RegExp;
  private copied: Map<string, string[]> | undefined;
  private arrived: Map<string, V[]> | undefined;

  constructor(
    readonly store: Store,
    readonly kind: RecordKind<T, V>,
    readonly folder: string = kind.folder,
    /** Given as a list, it is all that the collection knows of the folder. */
    private readonly listing: Feed | readonly string[] = new Feed(store, kind, folder),
  ) {
    this.exact = ownFilePattern(kind);
    this.others = listing instanceof Feed ? listing.others : listing.filter((file) => !this.exact.test(file));
  }

  fileOf(name: string): string {
    return within(this.folder, name + this.kind.extension);
  }

  /** The record that a file of this folder is a version of, if any. */
  nameIn(file: string): string | undefined {
    if (this.exact.test(file)) return file.slice(0, -this.kind.extension.length);
    return file.endsWith(this.kind.extension) ? new RegExp(`^(?:${this.kind.name})`).exec(file)?.[0] : undefined;
  }

  names(): string[] {
    const { listing } = this;
    const files =
      listing instanceof Feed
        ? listing.keys().flatMap((key) => listing.files(key))
        : listing.filter((file) => this.exact.test(file));
    const exact = files.map((file) => file.slice(0, -this.kind.extension.length));
    const copied = this.namesWithCopies();
    return copied.length === 0 ? exact : [...new Set([...exact, ...copied])].sort();
  }

  /** The names of the records that have a version in a conflict copy. */
  namesWithCopies(): string[] {
    return [...this.copies().keys(), ...this.arrivals().keys()];
  }

  /** Files that seem to be records but have no valid name. They are reported, so that none is skipped in silence. */
  strays(): Damaged[] {
    return this.others
      .filter((file) => this.nameIn(file) === undefined)
      .flatMap((file) => {
        const problem = this.strayProblem(file);
        return problem ? [{ file: within(this.folder, file), problem, problems: [] }] : [];
      });
  }

  versions(name: string): Versions<T> {
    const versions: Versions<T> = { readable: [], damaged: [] };
    for (const file of [this.fileOf(name), ...(this.copies().get(name) ?? [])]) {
      let bytes: Uint8Array | undefined;
      try {
        bytes = this.bytesOf(file);
        if (bytes) versions.readable.push({ file, bytes, record: this.decode(bytes, name) });
      } catch (error) {
        const { message, problems } = asNeedsError(error);
        versions.damaged.push({ file, problem: secrets().redact(message), problems, bytes });
      }
    }
    return versions;
  }

  read(name: string): Reading<T> {
    const { readable, damaged } = this.versions(name);
    const arrivals = this.arrivals().get(name) ?? [];
    if (readable.length <= 1 && arrivals.length === 0) return { record: readable[0]?.record, readable, damaged };
    return { record: mergeVersions(this.kind, [...this.prepared(readable), ...arrivals]).record, readable, damaged };
  }

  readAll(): { records: Map<string, T>; damaged: Damaged[] } {
    const all = { records: new Map<string, T>(), damaged: [...this.strays()] };
    for (const name of this.names()) {
      const { record, damaged } = this.read(name);
      if (record) all.records.set(name, record);
      all.damaged.push(...damaged);
    }
    return all;
  }

  /** The readable records alone. `status` and `check` report the damaged ones. */
  records(): T[] {
    return [...this.readAll().records.values()];
  }

  protected bytesOf(file: string): Uint8Array | undefined {
    return readBytes(this.store, file);
  }

  private prepared(readable: Versions<T>['readable']): V[] {
    return readable.map(({ record }) => this.kind.merger.prepare(record));
  }

  private decode(bytes: Uint8Array, name: string): T {
    const record = decodeRecord(bytes, this.kind.schema, this.kind.extension);
    const own = this.kind.nameOf?.(record) ?? name;
    if (own === name) return record;
    const problem = {
      rule: 'schema',
      field: 'id',
      message: `is ${own}, not the file's name`,
      mend: 'Make them agree.',
    };
    throw new NeedsError('usage', `id: ${problem.message}`, problem.mend, [problem]);
  }

  /** Two machines can pick one id. This gives the records that sit in a conflict copy for that reason, by their new ids. */
  private arrivals(): Map<string, V[]> {
    if (this.arrived) return this.arrived;
    const arrived = new Map<string, V[]>();
    for (const contested of this.kind.collisions ? this.copies().keys() : []) {
      const versions = this.prepared(this.versions(contested).readable);
      for (const { name, record } of versions.length > 1 ? mergeVersions(this.kind, versions).moved : []) {
        arrived.set(name, [...(arrived.get(name) ?? []), record]);
      }
    }
    this.arrived = arrived;
    return arrived;
  }

  private copies(): Map<string, string[]> {
    if (this.copied) return this.copied;
    const copied = new Map<string, string[]>();
    for (const file of this.others) {
      const name = this.nameIn(file);
      if (name !== undefined) copied.set(name, [...(copied.get(name) ?? []), within(this.folder, file)]);
    }
    this.copied = copied;
    return copied;
  }

  private strayProblem(file: string): string | undefined {
    if (file.endsWith('.icloud') && this.exact.test(file.slice(1, -'.icloud'.length))) {
      return 'is a placeholder: iCloud has not downloaded the record';
    }
    const isHidden = /^[.~]/.test(file);
    const looksLikeRecord = file.endsWith(this.kind.extension) || file.endsWith('.yml');
    return this.folder !== '' && looksLikeRecord && !isHidden ? 'does not have the name of a record' : undefined;
  }
}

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
