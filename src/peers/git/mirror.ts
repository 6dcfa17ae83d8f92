import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { orNothing } from '../../domain/errors';
import { fingerprint } from '../../domain/hash';
import { MINUTE } from '../../domain/time';
import { decodeRecord } from '../../store/codec/records';
import { everyFolder, GROUPING_FOLDERS, placeOf } from '../../store/kinds/all';
import { type Store, storeAt } from '../../store/store';
import { FolderHashes } from '../../store/sync/inventory';
import type { Step } from '../../store/sync/reconcile';
import { mergeArrivals, type SyncOptions, syncPair } from '../../store/sync/sync';
import { removeIfThere } from '../../system/files/atomic-write';
import { readCache, writeCache } from '../../system/files/cache-file';
import { ourFolder } from '../../system/files/places';
import { listFolder, pathOf, readBytes, within } from '../../system/files/rooted-files';
import { noteWrite } from '../../system/files/write-log';
import type { Branch } from './branch';
import {
  type Change,
  changesBetween,
  type Edit,
  type Entry,
  type ReadEntry,
  readBlobs,
  removalsBetween,
  tryGit,
} from './clone';
import type { Clone, Steps } from './commands';
import { HEADER_FILE, headerOf, type Layout, type StoreFile } from './layout';

// The branch's records, decrypted, as an ordinary store in the cache. Our store merges with it as with any folder, and
// what that writes in the mirror is what must be pushed. Only the files that differ between two commits are unpacked.

/** A host whose clock is a little behind would otherwise push again what another has just removed. */
const EXPIRY_GRACE_MS = 10 * MINUTE;

/** What the mirror's files are. It is removed before they change and saved after, so a killed run makes the mirror anew. */
interface State {
  layout: string;
  commit: string;
  /** The files that differ from that commit, which a push would write or remove. */
  edited: string[];
  /** When each record expires, for those that do. */
  expiries: Record<string, number>;
  /** Paths on the branch that look like a record's and are not. */
  strays: string[];
  /** Of the files as they were left. If they differ now, they are damaged, and are all unpacked again. */
  digest?: string;
}

/** The blobs that bring the mirror to the branch's commit. */
type Incoming = Record<'removed' | 'written' | 'lastVersions', Iterable<ReadEntry>>;

/** False for a README, and for a kind of record that only a later release knows. */
function looksLikeRecord(file: string): boolean {
  const folders = [...everyFolder().map(({ folder }) => folder), ...GROUPING_FOLDERS];
  return /\.(ya?ml|json)$/.test(file) && folders.some((folder) => file.startsWith(`${folder}/`));
}

export class Mirror {
  readonly store: Store;
  /** The files that the merge wrote here. */
  readonly outgoing = new Set<string>();
  private readonly stateFile: string;
  state: State;

  constructor(
    private readonly clone: Clone,
    private readonly branch: Branch,
    host: string,
  ) {
    this.store = storeAt(`${clone.folder}/mirror`, host, ourFolder(clone.env, 'CACHE'), true);
    this.stateFile = `${clone.folder}/mirror-state`;
    this.state = { layout: branch.layout.id, commit: '', edited: [], expiries: {}, strays: [] };
  }

  /** The slow half of an update. It changes no file of the mirror. */
  *fetch(): Steps<Incoming> {
    const { clone } = this;
    const { base, layout } = this.branch;
    const saved = orNothing((): State => JSON.parse(String(readCache(this.stateFile))));
    const isOfUse = base !== '' && saved?.layout === layout.id && saved.digest === orNothing(() => this.digest());
    if (isOfUse && (saved.commit === base || (yield* tryGit(['cat-file', '-e', saved.commit])).status === 0))
      this.state = saved;
    const { commit, edited } = this.state;
    const changes = yield* changesBetween(commit, base);
    const gone = changes.filter(({ after }) => after === '');
    const gonePaths = new Set(gone.map(({ path }) => path));
    const removals = gone.length > 0 ? yield* removalsBetween(clone, commit, base) : [];
    const asBefore = ({ path, before }: Change): Entry => ({ path, blob: before });
    const written = [
      ...edited.map(layout.pathOf).map((path) => ({ path, blob: `${base}:${path}` })),
      ...changes.flatMap(({ path, after }) => (after ? { path, blob: after } : [])),
    ];
    return {
      removed: yield* readBlobs(clone, 'removed', gone.map(asBefore)),
      written: yield* readBlobs(clone, 'written', written),
      lastVersions: yield* readBlobs(clone, 'last', removals.filter(({ path }) => gonePaths.has(path)).map(asBefore)),
    };
  }

  /** Makes the mirror's files those of the branch. Edits that were not pushed are undone: the next merge repeats them. */
  unpack({ removed, written }: Incoming): void {
    removeIfThere(this.stateFile);
    if (this.state.commit === '') rmSync(this.store.root, { recursive: true, force: true });
    mkdirSync(this.store.root, { recursive: true, mode: 0o700 });
    const strays = new Set(this.state.strays);
    for (const file of this.state.edited) this.remove(file);
    for (const entry of removed) {
      strays.delete(entry.path);
      const stored = this.open(entry);
      if (stored && placeOf(stored.file)) this.remove(stored.file);
    }
    for (const entry of written) {
      const { path, bytes } = entry;
      const stored = this.open(entry);
      strays.delete(path);
      // No other path is ever written, so none can lead out of the mirror.
      if (stored && placeOf(stored.file)) this.write(stored);
      else if (stored ? looksLikeRecord(stored.file) : bytes !== undefined && path.includes('/')) strays.add(path);
    }
    this.state = { ...this.state, commit: this.branch.base, edited: [], strays: [...strays] };
  }

  /** Unpacks, merges with our store, and removes what has expired. */
  merge(store: Store, options: SyncOptions, incoming: Incoming): void {
    const isUnchanged = this.state.digest && this.state.commit === this.branch.base && this.state.edited.length === 0;
    this.unpack(incoming);
    const { root } = this.store;
    // A record may have ended and left the tip while this host was away. Its stale version here must not go back.
    for (const entry of incoming.lastVersions) {
      const stored = this.open(entry);
      if (!stored || !placeOf(stored.file)?.kind.expiresAt) continue;
      const onStep = (step: Step): void => void (step.action !== 'unreadable' && options.onStep(step));
      mergeArrivals(store, root, new Map([[stored.file, stored.bytes]]), { ...options, onProgress: undefined, onStep });
    }
    const onStep = (step: Step): void => {
      // A record counts as sent only once it has been pushed.
      if (step.action === 'write' && step.root === root) this.outgoing.add(step.file);
      else options.onStep(step);
    };
    syncPair(store, this.store, { ...options, onStep });
    const problem = 'is not a record, or not at its place on the branch';
    for (const file of this.state.strays) options.onStep({ action: 'unreadable', root, file, problem });
    if (!options.dryRun) this.state.edited = [...this.outgoing, ...this.removeExpired()];
    rmSync(`${root}/conflicts`, { recursive: true, force: true });
    if (!isUnchanged || this.state.edited.length + this.outgoing.size > 0) this.state.digest = this.digest();
    this.save();
  }

  /** The edits that put these files on that branch. Its first commit also gets the header. */
  *edits(files: Iterable<string>, { base, layout }: Branch): Generator<Edit> {
    if (base === '') yield [HEADER_FILE, Buffer.from(headerOf(layout))];
    for (const file of files) {
      const bytes = this.read(file);
      if (bytes) this.noteExpiry({ file, bytes });
      yield [layout.pathOf(file), bytes && layout.pack({ file, bytes })];
    }
  }

  read(file: string): Buffer | undefined {
    return readBytes(this.store, file);
  }

  records(): string[] {
    const inFolder = (folder: string): string[] => listFolder(this.store, folder).map((name) => within(folder, name));
    return everyFolder(this.store).flatMap(({ folder }) => inFolder(folder).filter(placeOf));
  }

  /** The mirror's files are now those of `commit`. */
  pushed(commit: string, layout: Layout): void {
    const strays = layout.id === this.state.layout ? this.state.strays : [];
    this.state = { ...this.state, layout: layout.id, commit, edited: [], strays };
    this.save();
  }

  private digest(): string {
    const folders = everyFolder(this.store).map((place) => new FolderHashes(this.store, place, () => []));
    const sums = folders.flatMap((each) => [...each.keys().map((key) => each.total(key).digest), ...each.feed.others]);
    return fingerprint(sums.filter(Boolean));
  }

  private save(): void {
    writeCache(this.stateFile, () => Buffer.from(JSON.stringify(this.state)));
  }

  private open({ path, bytes }: ReadEntry): StoreFile | undefined {
    return bytes ? this.branch.layout.unpack(path, bytes) : undefined;
  }

  private write({ file, bytes }: StoreFile): void {
    const path = pathOf(this.store, file);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, bytes);
    noteWrite(this.store, file);
    this.noteExpiry({ file, bytes });
  }

  private remove(file: string): void {
    removeIfThere(pathOf(this.store, file));
    delete this.state.expiries[file];
  }

  private noteExpiry({ file, bytes }: StoreFile): void {
    const kind = placeOf(file)?.kind;
    const at = orNothing(() => kind?.expiresAt?.(decodeRecord(bytes, kind.schema, kind.extension)));
    if (at === undefined) delete this.state.expiries[file];
    else this.state.expiries[file] = at;
  }

  /** A record that was just written stays for this commit, so that the other hosts learn how it ended. */
  private removeExpired(): string[] {
    const isDue = ([file, at]: [string, number]): boolean =>
      at < Date.now() - EXPIRY_GRACE_MS && !this.outgoing.has(file);
    const due = Object.entries(this.state.expiries).filter(isDue);
    for (const [file] of due) this.remove(file);
    return due.map(([file]) => file);
  }
}
