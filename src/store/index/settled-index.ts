import { MINUTE } from '../../domain/time';
import { uniqueWord } from '../../system/files/atomic-write';
import { readCache, writeCache } from '../cache/cache-file';
import {
  changedBetween,
  type FolderSnapshot,
  loadSnapshots,
  namesOf,
  saveSnapshots,
  snapshotFolder,
} from '../cache/folder-snapshot';
import { listFolder } from '../files/read';
import { hasReliableFolderTimes, signatureOf } from '../files/signature';
import type { RecordKind } from '../kinds/kind';
import { Collection, type Damaged } from '../records/collection';
import { lastReopening } from '../records/reopening';
import type { Store } from '../store';

// Most records of a large folder are over and done with. This index keeps an outline of each such settled record in the
// cache, so that only the active ones are read. A scan compares each file's signature, and outlines what has settled.

/** Raise this when the shape or the meaning of any outline changes. */
const VERSION = 2;
/** Up to this many files are simply read. */
const FEW = 100;
const SCAN_EVERY_MS = 10 * MINUTE;

export interface Outlining<T, Outline, Summary> {
  /** Tells this index from the folder's others. It must hold all that an outline depends on, but for the record. */
  name: string;
  /** Nothing for a record that has to be read each time. */
  outlineOf(record: T): Outline | undefined;
  summarise(outlines: Outline[]): Summary;
}

/**
 * When to scan, beside every ten minutes. `if-reopened` suits a folder that changes all the time, and `ahead` is that
 * with half the interval, so that `tick` spares the commands that a person waits on.
 */
export type Scan = 'always' | 'if-changed' | 'if-reopened' | 'ahead';

export type Named<Outline> = Outline & { name: string };

export interface IndexedFolder<T, Outline, Summary> {
  active: Map<string, T>;
  damaged: Damaged[];
  summary: Summary;
  /** In falling order of their JSON, so newest first where they begin with a time. */
  outlines(): Iterable<Named<Outline>>;
  /** Reads one record, settled or not. Any damage is added to `damaged`. */
  read(name: string): T | undefined;
  /** Whether a scan would find a settled file changed. */
  isOutdated(): boolean;
}

type Checked<T> = Record<string, { signature: number | null; record: T }>;

/** The small file, which is all that a look at an unchanged folder reads. */
interface Head<T, Summary> {
  /** Ties it to the two large files, as two commands may each write some of the three. */
  token: string;
  summary: Summary;
  activeFiles: string[];
  /** By name, active records that passed their schema, as checking one costs more than reading it. */
  checked: Checked<T>;
  /** The folder's signature from before it was last listed, and last scanned. */
  listed: number | null;
  scanned: number | null;
  scannedAt: number;
  reopening: string;
}

function* parsed<Value>(lines: readonly string[]): Generator<Value> {
  for (const line of lines) yield JSON.parse(line);
}

class IndexReader<T extends object, V extends T, Outline extends object, Summary> {
  private readonly path: string;
  private readonly signature: number;
  private readonly reopening: string;

  constructor(
    private readonly store: Store,
    private readonly kind: RecordKind<T, V>,
    private readonly outlining: Outlining<T, Outline, Summary>,
  ) {
    this.path = `${store.cache}/settled-${VERSION}/${kind.folder}-${outlining.name}`;
    this.signature = signatureOf(store, kind.folder);
    this.reopening = lastReopening(store, kind);
  }

  read(scan: Scan): IndexedFolder<T, Outline, Summary> {
    const bytes = readCache(this.path);
    const head: Head<T, Summary> | undefined = bytes && JSON.parse(bytes.toString());
    const files = head && !this.isScanDue(head, scan) && this.activeFiles(head);
    if (!files) return this.scanned(head);
    const { active, damaged, checked, isChanged } = this.readActive(files, head.checked);
    if (isChanged || (files !== head.activeFiles && hasReliableFolderTimes(this.store)))
      this.writeHead({ ...head, activeFiles: files, checked, listed: this.signature });
    return {
      active,
      damaged,
      summary: head.summary,
      read: this.reader(files, damaged),
      outlines: () => {
        const lines = this.lines(head);
        return lines ? parsed(lines) : this.scanned(undefined).outlines();
      },
      isOutdated: () => {
        const before = this.snapshot(head);
        return !before || changedBetween(before, this.snapshotOf(namesOf(before))).length > 0;
      },
    };
  }

  private isAsIn(signature: number | null): boolean {
    return signature === this.signature && hasReliableFolderTimes(this.store);
  }

  private isScanDue({ scanned, scannedAt, reopening }: Head<T, Summary>, scan: Scan): boolean {
    const interval = scan === 'ahead' ? SCAN_EVERY_MS / 2 : SCAN_EVERY_MS;
    if (scan === 'always' || Math.abs(Date.now() - scannedAt) > interval) return true;
    return scan === 'if-changed' ? !this.isAsIn(scanned) : reopening !== this.reopening;
  }

  /** Nothing where only a scan can tell: a settled file has gone or has a conflict copy, or many files are new. */
  private activeFiles(head: Head<T, Summary>): string[] | undefined {
    if (this.isAsIn(head.listed)) return head.activeFiles;
    const snapshot = this.snapshot(head);
    if (!snapshot) return undefined;
    const settled = namesOf(snapshot);
    // Both are in the order of the listing.
    let at = 0;
    const activeFiles: string[] = [];
    for (const file of listFolder(this.store, this.kind.folder)) {
      if (file === settled[at]) at++;
      else activeFiles.push(file);
    }
    const hasCopy = this.collectionOf(activeFiles)
      .namesWithCopies()
      .some((name) => settled.includes(name + this.kind.extension));
    if (at < settled.length || hasCopy || activeFiles.length > head.activeFiles.length + FEW) return undefined;
    return activeFiles;
  }

  private readActive(files: string[], before: Checked<T>) {
    const collection = this.collectionOf(files);
    const copied = new Set(collection.namesWithCopies());
    const found = {
      active: new Map<string, T>(),
      damaged: collection.strays(),
      checked: {} as Checked<T>,
      isChanged: false,
    };
    for (const name of collection.names()) {
      const signature = copied.has(name) ? Number.NaN : signatureOf(this.store, collection.fileOf(name));
      const known = before[name]?.signature === signature ? before[name] : undefined;
      const { record, damaged } = known ? { record: known.record, damaged: [] } : collection.read(name);
      found.damaged.push(...damaged);
      if (record) found.active.set(name, record);
      if (!record || Number.isNaN(signature)) continue;
      found.checked[name] = { signature, record };
      found.isChanged ||= !known;
    }
    return found;
  }

  private scanned(old: Head<T, Summary> | undefined): IndexedFolder<T, Outline, Summary> {
    const all = this.collectionOf(listFolder(this.store, this.kind.folder));
    const isLarge = old !== undefined || all.files.length > (this.kind.isBulky ? 0 : FEW);
    const { signatures } = this.snapshotOf(isLarge ? all.files : []);
    const copied = new Set(all.namesWithCopies().map((name) => name + this.kind.extension));
    const before = old && this.snapshot(old);
    const known = new Map(before && namesOf(before).map((file, at) => [file, before.signatures[at]]));
    const settled = new Set(
      all.files.filter((file, at) => known.has(file) && known.get(file) === signatures[at] && !copied.has(file)),
    );
    const rest = this.collectionOf(all.files.filter((file) => !settled.has(file)));
    const active = new Map<string, T>();
    const damaged = rest.strays();
    const added: string[] = [];
    const checked: Checked<T> = {};
    const kept = settled.size;
    for (const name of rest.names()) {
      const signature = signatureOf(this.store, rest.fileOf(name));
      const { record, damaged: broken } = rest.read(name);
      const file = name + this.kind.extension;
      const outline = record && broken.length === 0 && !copied.has(file) && this.outlining.outlineOf(record);
      damaged.push(...broken);
      if (record && !outline) active.set(name, record);
      if (record && !outline && !copied.has(file)) checked[name] = { signature, record };
      if (!outline) continue;
      added.push(JSON.stringify({ ...outline, name }));
      settled.add(file);
    }
    const isSame = old && before && added.length === 0 && kept === known.size;
    const older = old && before ? this.lines(old) : [];
    if (!older) return this.scanned(undefined);
    const fresh = new Set(rest.files);
    const stays = (line: string): boolean => {
      const file = JSON.parse(line).name + this.kind.extension;
      return settled.has(file) && !fresh.has(file);
    };
    const lines = isSame ? older : [...(kept === known.size ? older : older.filter(stays)), ...added].sort().reverse();
    const { token, summary } = isSame
      ? old
      : { token: uniqueWord(), summary: this.outlining.summarise([...parsed<Outline>(lines)]) };
    const activeFiles = rest.files.filter((file) => !settled.has(file));
    if (isLarge && !isSame) {
      const isSettled = (_: unknown, at: number): boolean => settled.has(all.files[at] as string);
      const snapshot = { files: all.files.filter(isSettled).join('/'), signatures: signatures.filter(isSettled) };
      saveSnapshots(`${this.path}.files`, { note: token, snapshots: [snapshot] });
      writeCache(`${this.path}.outlines`, () => Buffer.from([token, ...lines].join('\n')));
    }
    const { signature, reopening } = this;
    if (isLarge)
      this.writeHead({
        token,
        summary,
        activeFiles,
        checked,
        listed: signature,
        scanned: signature,
        scannedAt: Date.now(),
        reopening,
      });
    const read = this.reader(activeFiles, damaged);
    return { active, damaged, summary, read, outlines: () => parsed(lines), isOutdated: () => false };
  }

  private reader(activeFiles: string[], damaged: Damaged[]): (name: string) => T | undefined {
    const collection = this.collectionOf(activeFiles);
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
    return snapshotFolder(this.store, this.kind.folder, files);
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
export function readIndexed<T extends object, V extends T, Outline extends object, Summary>(
  store: Store,
  kind: RecordKind<T, V>,
  outlining: Outlining<T, Outline, Summary>,
  scan: Scan = 'if-changed',
): IndexedFolder<T, Outline, Summary> {
  return new IndexReader(store, kind, outlining).read(scan);
}
