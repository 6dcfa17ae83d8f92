import { MINUTE } from '../../domain/time';
import { uniqueWord } from '../../system/atomic-write';
import { readCache, writeCache } from '../cache/cache-file';
import {
  changedBetween,
  type FolderSnapshot,
  loadSnapshots,
  saveSnapshots,
  snapshotFolder,
} from '../cache/folder-snapshot';
import { listFolder } from '../files/read';
import { hasReliableFolderTimes, signatureOf } from '../files/signature';
import type { RecordKind } from '../kinds/kind';
import { Collection, type Damaged } from '../records/collection';
import { lastReopening } from '../records/reopening';
import type { Store } from '../store';

// Most records of a large folder are over and done with. A shelf keeps an outline of each of those in the cache, so
// that only the rest, the loose ones, are read. A scan compares each shelved file's signature, and shelves what it can.

/** Raise this when the shape or the meaning of any outline changes. */
const VERSION = 2;
/** Up to this many files are simply read. */
const FEW = 100;
const SCAN_EVERY_MS = 10 * MINUTE;

export interface Shelving<T, Outline, Summary> {
  /** Tells this shelf from the folder's others. It must hold all that an outline depends on, but for the record. */
  name: string;
  /** Nothing for a record that has to be read each time. */
  outlineOf(record: T): Outline | undefined;
  summarise(outlines: Outline[]): Summary;
}

/** When to scan, beside every ten minutes. The last suits a folder that changes all the time. */
export type Scan = 'always' | 'if-changed' | 'if-reopened';

export type Named<Outline> = Outline & { name: string };

export interface Shelf<T, Outline, Summary> {
  loose: Map<string, T>;
  damaged: Damaged[];
  summary: Summary;
  /** In falling order of their JSON, so newest first where they begin with a time. */
  outlines(): Iterable<Named<Outline>>;
  /** Reads one record, shelved or not. Any damage is added to `damaged`. */
  read(name: string): T | undefined;
  /** Whether a scan would find a shelved file changed. */
  isOutdated(): boolean;
}

type Checked<T> = Record<string, { signature: number | null; record: T }>;

/** The small file, which is all that a look at an unchanged folder reads. */
interface Head<T, Summary> {
  /** Ties it to the two large files, as two commands may each write some of the three. */
  token: string;
  summary: Summary;
  looseFiles: string[];
  /** By name, loose records that passed their schema, as checking one costs more than reading it. */
  checked: Checked<T>;
  /** The folder's signature from before it was last listed, and last scanned. */
  listed: number | null;
  scanned: number | null;
  scannedAt: number;
  reopening: string;
}

function filesOf({ files }: FolderSnapshot): string[] {
  return files === '' ? [] : files.split('/');
}

function* parsed<Value>(lines: readonly string[]): Generator<Value> {
  for (const line of lines) yield JSON.parse(line);
}

class ShelfReader<T extends object, V extends T, Outline extends object, Summary> {
  private readonly path: string;
  private readonly signature: number;
  private readonly reopening: string;

  constructor(
    private readonly store: Store,
    private readonly kind: RecordKind<T, V>,
    private readonly shelving: Shelving<T, Outline, Summary>,
  ) {
    this.path = `${store.cache}/shelves-${VERSION}/${kind.folder}-${shelving.name}`;
    this.signature = signatureOf(store, kind.folder);
    this.reopening = lastReopening(store, kind);
  }

  read(scan: Scan): Shelf<T, Outline, Summary> {
    const bytes = readCache(this.path);
    const head: Head<T, Summary> | undefined = bytes && JSON.parse(bytes.toString());
    const files = head && !this.isScanDue(head, scan) && this.looseFiles(head);
    if (!files) return this.scanned(head);
    const { loose, damaged, checked, isChanged } = this.readLoose(files, head.checked);
    if (isChanged || (files !== head.looseFiles && hasReliableFolderTimes(this.store)))
      this.writeHead({ ...head, looseFiles: files, checked, listed: this.signature });
    return {
      loose,
      damaged,
      summary: head.summary,
      read: this.reader(files, damaged),
      outlines: () => {
        const lines = this.lines(head);
        return lines ? parsed(lines) : this.scanned(undefined).outlines();
      },
      isOutdated: () => {
        const before = this.snapshot(head);
        return !before || changedBetween(before, this.snapshotOf(filesOf(before))).length > 0;
      },
    };
  }

  private isAsIn(signature: number | null): boolean {
    return signature === this.signature && hasReliableFolderTimes(this.store);
  }

  private isScanDue({ scanned, scannedAt, reopening }: Head<T, Summary>, scan: Scan): boolean {
    if (scan === 'always' || Math.abs(Date.now() - scannedAt) > SCAN_EVERY_MS) return true;
    return scan === 'if-changed' ? !this.isAsIn(scanned) : reopening !== this.reopening;
  }

  /** Nothing where only a scan can tell: a shelved file has gone or has a conflict copy, or many files are new. */
  private looseFiles(head: Head<T, Summary>): string[] | undefined {
    if (this.isAsIn(head.listed)) return head.looseFiles;
    const snapshot = this.snapshot(head);
    if (!snapshot) return undefined;
    const shelved = filesOf(snapshot);
    // Both are in the order of the listing.
    let at = 0;
    const looseFiles: string[] = [];
    for (const file of listFolder(this.store, this.kind.folder)) {
      if (file === shelved[at]) at++;
      else looseFiles.push(file);
    }
    const hasCopy = this.collectionOf(looseFiles)
      .namesWithCopies()
      .some((name) => shelved.includes(name + this.kind.extension));
    if (at < shelved.length || hasCopy || looseFiles.length > head.looseFiles.length + FEW) return undefined;
    return looseFiles;
  }

  private readLoose(files: string[], before: Checked<T>) {
    const collection = this.collectionOf(files);
    const copied = new Set(collection.namesWithCopies());
    const found = {
      loose: new Map<string, T>(),
      damaged: collection.strays(),
      checked: {} as Checked<T>,
      isChanged: false,
    };
    for (const name of collection.names()) {
      const signature = copied.has(name) ? Number.NaN : signatureOf(this.store, collection.fileOf(name));
      const known = before[name]?.signature === signature ? before[name] : undefined;
      const { record, damaged } = known ? { record: known.record, damaged: [] } : collection.read(name);
      found.damaged.push(...damaged);
      if (record) found.loose.set(name, record);
      if (!record || Number.isNaN(signature)) continue;
      found.checked[name] = { signature, record };
      found.isChanged ||= !known;
    }
    return found;
  }

  private scanned(old: Head<T, Summary> | undefined): Shelf<T, Outline, Summary> {
    const all = this.collectionOf(listFolder(this.store, this.kind.folder));
    const isLarge = old !== undefined || all.files.length > (this.kind.isBulky ? 0 : FEW);
    const { signatures } = this.snapshotOf(isLarge ? all.files : []);
    const copied = new Set(all.namesWithCopies().map((name) => name + this.kind.extension));
    const before = old && this.snapshot(old);
    const known = new Map(before && filesOf(before).map((file, at) => [file, before.signatures[at]]));
    const shelved = new Set(
      all.files.filter((file, at) => known.has(file) && known.get(file) === signatures[at] && !copied.has(file)),
    );
    const rest = this.collectionOf(all.files.filter((file) => !shelved.has(file)));
    const loose = new Map<string, T>();
    const damaged = rest.strays();
    const added: string[] = [];
    const checked: Checked<T> = {};
    const kept = shelved.size;
    for (const name of rest.names()) {
      const signature = signatureOf(this.store, rest.fileOf(name));
      const { record, damaged: broken } = rest.read(name);
      const file = name + this.kind.extension;
      const outline = record && broken.length === 0 && !copied.has(file) && this.shelving.outlineOf(record);
      damaged.push(...broken);
      if (record && !outline) loose.set(name, record);
      if (record && !outline && !copied.has(file)) checked[name] = { signature, record };
      if (!outline) continue;
      added.push(JSON.stringify({ ...outline, name }));
      shelved.add(file);
    }
    const isSame = old && before && added.length === 0 && kept === known.size;
    const older = old && before ? this.lines(old) : [];
    if (!older) return this.scanned(undefined);
    const fresh = new Set(rest.files);
    const stays = (line: string): boolean => {
      const file = JSON.parse(line).name + this.kind.extension;
      return shelved.has(file) && !fresh.has(file);
    };
    const lines = isSame ? older : [...(kept === known.size ? older : older.filter(stays)), ...added].sort().reverse();
    const { token, summary } = isSame
      ? old
      : { token: uniqueWord(), summary: this.shelving.summarise([...parsed<Outline>(lines)]) };
    const looseFiles = rest.files.filter((file) => !shelved.has(file));
    if (isLarge && !isSame) {
      const isShelved = (_: unknown, at: number): boolean => shelved.has(all.files[at] as string);
      const snapshot = { files: all.files.filter(isShelved).join('/'), signatures: signatures.filter(isShelved) };
      saveSnapshots(`${this.path}.files`, { note: token, snapshots: [snapshot] });
      writeCache(`${this.path}.outlines`, () => Buffer.from([token, ...lines].join('\n')));
    }
    const { signature, reopening } = this;
    if (isLarge)
      this.writeHead({
        token,
        summary,
        looseFiles,
        checked,
        listed: signature,
        scanned: signature,
        scannedAt: Date.now(),
        reopening,
      });
    const read = this.reader(looseFiles, damaged);
    return { loose, damaged, summary, read, outlines: () => parsed(lines), isOutdated: () => false };
  }

  private reader(looseFiles: string[], damaged: Damaged[]): (name: string) => T | undefined {
    const collection = this.collectionOf(looseFiles);
    return (name) => {
      const reading = collection.read(name);
      damaged.push(...reading.damaged.filter(({ file }) => !damaged.some((each) => each.file === file)));
      return reading.record;
    };
  }

  private collectionOf(files: string[]): Collection<T, V> {
    return new Collection(this.store, this.kind, this.kind.folder, files);
  }

  private snapshotOf(files: string[]): FolderSnapshot {
    return snapshotFolder(this.store, this.kind.folder, files, files.length);
  }

  private snapshot({ token }: Head<T, Summary>): FolderSnapshot | undefined {
    const saved = loadSnapshots<string>(`${this.path}.files`);
    return saved?.note === token ? saved.snapshots[0] : undefined;
  }

  private lines({ token }: Head<T, Summary>): string[] | undefined {
    const lines = readCache(`${this.path}.outlines`)?.toString().split('\n');
    return lines?.shift() === token ? lines : undefined;
  }

  private writeHead(head: Head<T, Summary>): void {
    writeCache(this.path, () => Buffer.from(JSON.stringify(head)));
  }
}

/** A folder's records, with only an outline of those that are settled. The answer is the same with no cache. */
export function readShelf<T extends object, V extends T, Outline extends object, Summary>(
  store: Store,
  kind: RecordKind<T, V>,
  shelving: Shelving<T, Outline, Summary>,
  scan: Scan = 'if-changed',
): Shelf<T, Outline, Summary> {
  return new ShelfReader(store, kind, shelving).read(scan);
}
