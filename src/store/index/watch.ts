import { type FSWatcher, lstatSync, watch } from 'node:fs';
import { orNothing } from '../../domain/errors';
import { SECOND } from '../../domain/time';
import { OUR_TEMPORARY } from '../../system/files/atomic-write';
import { Feed, ROUND_MS } from '../../system/files/feed';
import { pathOf, within } from '../../system/files/rooted-files';
import { hasReliableFolderTimes, signatureAt } from '../../system/files/signature';
import { hasLog, noteWrite } from '../../system/files/write-log';
import { DIALOGS, everyFolder, type Folder, GROUPING_FOLDERS, NEEDS } from '../kinds/all';
import type { Store } from '../store';

// Follows the feeds of a whole store. File events tell of a change at once. Behind them, a folder's feed is read when
// the folder's own signature changes, which serves mounts with no events, and in any case every ten seconds.

const GATHER_MS = 5;
const LOOK_EVERY_MS = SECOND;
const READ_EVERY_MS = 10 * SECOND;
/** A watch looks at a file this often on average, or more often where a round would otherwise take too long. */
const MS_A_FILE = 20;
/** While no need changes, a process that watches the store spends at most one part in this many of its time on sweeps. */
const SWEEP_SHARE = 50;

/** By the root of each store that this process watches, the time before which it makes no sweep. */
const nextSweep = new Map<RecordWatch, { root: string; at: number }>();

/** The feeds that are kept in the cache. Any other looks at all of its files whenever it is opened. */
export function largeFeeds(store: Store): Feed[] {
  return everyFolder(store).flatMap(({ kind, folder }) => (hasLog(store, folder) ? new Feed(store, kind, folder) : []));
}

/**
 * The step before "nothing needs you" is said: it looks at every file that a reader takes from the cache unseen. It
 * says whether there were any, and then the caller must read again.
 */
export function sweepStore(store: Store): boolean {
  // A watch hears of an edit by itself, and its owner asks every second.
  const watched = [...nextSweep.values()].find(({ root }) => root === store.root);
  const start = performance.now();
  if (watched && start < watched.at) return false;
  // The status reads each open dialog's own file, and rules leave thousands of others.
  const feeds = largeFeeds(store).filter(({ kind }) => kind !== DIALOGS);
  const versions = (): string => feeds.flatMap((feed) => feed.keys().map((key) => feed.version(key))).join();
  const before = watched && versions();
  for (const feed of feeds) feed.sweep();
  // A cache that cannot be written forgets what a sweep has found, so the next reading must sweep too.
  if (watched && versions() === before) watched.at = start + (performance.now() - start) * SWEEP_SHARE;
  return feeds.length > 0;
}

/** A page as it was last read. It is packed, as a large store has very many files. */
interface Known {
  version: number;
  files: string;
  signatures: Float64Array;
}

interface Watched {
  watcher?: FSWatcher | undefined;
  inode?: number | undefined;
  /** The folder's own. */
  signature?: number | undefined;
  hasHeard?: boolean;
  readAt: number;
  pages: Map<string, Known>;
  /** By file, the signature at which it was last told of, where that is not the feed's. */
  told: Map<string, number>;
}

function signaturesIn(known: Known | undefined): Map<string, number> {
  return new Map(known?.files ? known.files.split('/').map((file, at) => [file, known.signatures[at] as number]) : []);
}

class RecordWatch {
  private readonly folders = new Map<string, Watched>();
  private readonly changed = new Set<string>();
  private readonly looking = setInterval(() => this.look(), LOOK_EVERY_MS);
  private gathering: NodeJS.Timeout | undefined;
  private hasNewFolder = false;
  private isStarted = false;

  constructor(
    private readonly store: Store,
    private readonly onChange: (files: string[]) => void,
    private readonly withStrays: boolean,
  ) {
    nextSweep.set(this, { root: store.root, at: 0 });
    this.look();
    this.isStarted = true;
  }

  stop(): void {
    nextSweep.delete(this);
    clearInterval(this.looking);
    clearTimeout(this.gathering);
    for (const { watcher } of this.folders.values()) watcher?.close();
  }

  private gather(): void {
    this.gathering ??= setTimeout(() => {
      if (this.hasNewFolder) this.look();
      const files = [...this.changed];
      this.changed.clear();
      [this.gathering, this.hasNewFolder] = [undefined, false];
      if (files.length > 0) this.onChange(files);
    }, GATHER_MS);
  }

  private tell(file: string): void {
    if (!this.isStarted) return;
    this.changed.add(file);
    this.gather();
  }

  private isWanted({ kind, folder }: Folder, name: string): boolean {
    if (this.withStrays && folder !== '') return !OUR_TEMPORARY.test(name);
    return name.endsWith(kind.extension) && new RegExp(`^(?:${kind.name})`).test(name);
  }

  /** A second change brings an event of its own, so even a fresh signature is good here. */
  private signatureOf(file: string): number {
    return orNothing(() => signatureAt(pathOf(this.store, file), 0)) ?? Number.NaN;
  }

  /** Follows a folder that has come, gone or been replaced. */
  private listen(folder: string, place?: Folder): Watched {
    const watched: Watched = this.folders.get(folder) ?? { readAt: 0, pages: new Map(), told: new Map() };
    this.folders.set(folder, watched);
    const path = pathOf(this.store, folder);
    const inode = orNothing(() => lstatSync(`${path}/`, { throwIfNoEntry: false })?.ino);
    if (inode === watched.inode) return watched;
    const hear = (type: string, name: string | null): void => {
      watched.hasHeard = name !== null;
      if (place && name !== null && this.isWanted(place, name)) {
        const file = within(folder, name);
        watched.told.set(name, this.signatureOf(file));
        // Every other reader on this machine then knows of an edit in place too.
        if (type === 'change') noteWrite(this.store, file);
        // Most editors replace the file, which no listing shows.
        if (folder === NEEDS.folder) nextSweep.set(this, { root: this.store.root, at: 0 });
        this.tell(file);
      } else if (!place || folder === '') {
        this.hasNewFolder = true;
        this.gather();
      }
    };
    watched.watcher?.close();
    // With no events, as when the system has no watches left, the feed remains.
    watched.watcher = inode === undefined ? undefined : orNothing(() => watch(path, hear).on('error', () => {}));
    return Object.assign(watched, { inode, readAt: 0 });
  }

  private look(): void {
    const { store } = this;
    for (const folder of GROUPING_FOLDERS) this.listen(folder);
    // A network mount has events for this machine's writes alone, so there they explain no change of a folder.
    const trustsEvents = hasReliableFolderTimes(store);
    for (const place of orNothing(() => everyFolder(store)) ?? []) {
      const watched = this.listen(place.folder, place);
      const signature = this.signatureOf(`${place.folder}/`);
      const isUnexplained = signature !== watched.signature && !(trustsEvents && watched.hasHeard);
      [watched.signature, watched.hasHeard] = [signature, false];
      if (!isUnexplained && Math.abs(Date.now() - watched.readAt) < READ_EVERY_MS) continue;
      watched.readAt = Date.now();
      orNothing(() => this.read(place, watched));
    }
  }

  /** Tells of the files on each page of the feed whose version has changed, but for those that an event has told of. */
  private read(place: Folder, { pages, told }: Watched): void {
    const feed = new Feed(this.store, place.kind, place.folder);
    const tell = (name: string): void => {
      const file = within(place.folder, name);
      if (told.get(name) !== this.signatureOf(file)) this.tell(file);
    };
    if (feed.isLarge) feed.takeTurns(Math.min(ROUND_MS, feed.size * MS_A_FILE));
    for (const key of new Set([...feed.keys(), ...pages.keys()])) {
      const version = feed.version(key);
      if (version === pages.get(key)?.version) continue;
      const { files, signatures } = feed.page(key);
      const gone = signaturesIn(pages.get(key));
      for (const [at, file] of this.isStarted ? files.entries() : []) {
        if (gone.get(file) !== signatures[at]) tell(file);
        gone.delete(file);
      }
      for (const file of gone.keys()) tell(file);
      pages.set(key, { version, files: files.join('/'), signatures: Float64Array.from(signatures) });
    }
    feed.save();
    // The feed has no signatures for the other files, which are few.
    const others = feed.others.filter((name) => this.isWanted(place, name));
    for (const name of new Set([...others, ...told.keys()])) tell(name);
    told.clear();
    for (const name of others) told.set(name, this.signatureOf(within(place.folder, name)));
  }
}

/**
 * Tells of each record file that comes, changes or goes from now on, such as `needs/ID.yaml` or a conflict copy of it.
 * `withStrays` adds the other files among the records, such as a cloud folder's placeholders. It may tell of one twice.
 * The store need not exist yet. It returns a function that stops it.
 */
export function watchRecords(
  store: Store,
  onChange: (files: string[]) => void,
  { withStrays = false } = {},
): () => void {
  const watch = new RecordWatch(store, onChange, withStrays);
  return () => watch.stop();
}
