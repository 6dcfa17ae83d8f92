import { type FSWatcher, lstatSync, watch } from 'node:fs';
import { orNothing } from '../../domain/errors';
import { changedBetween, EMPTY_SNAPSHOT, type FolderSnapshot, namesOf } from '../cache/folder-snapshot';
import { catalogOf } from '../cache/listing';
import type { Store } from '../store';
import { listFolder, pathOf, within } from './read';
import { MISSING, signatureAt } from './signature';

export const FILES_A_STEP = 64;
const FEW = 1000;

/** File events for one folder, and the signatures by which a scan finds what the events missed. */
export class FolderWatch {
  /** By the catalog's parts, for a folder that has one. */
  private readonly known = new Map<string, FolderSnapshot>();
  /** What events have told, so that a scan need not tell it again. */
  private readonly heard = new Map<string, number>();
  private readonly path: string;
  private watcher: FSWatcher | undefined;
  private inode: number | undefined;
  private signature = MISSING;
  private hasHeard = false;

  constructor(
    private readonly store: Store,
    private readonly folder: string,
    private readonly isWanted: (name: string) => boolean,
    private readonly onChange: (file: string) => void,
    /** Told of an event for any other name, such as a new folder's. */
    private readonly onOther: () => void,
  ) {
    this.path = pathOf(store, folder);
  }

  /** The files that a scan looks at. */
  get size(): number {
    const size = [...this.known.values()].reduce((sum, { signatures }) => sum + signatures.length, 0);
    // Rulings never change, so many of them are known by name, and damage to one is left to `sync` and `tick`.
    return this.folder === 'rulings' && size > FEW ? 0 : size;
  }

  /** Follows a folder that has come, gone or been replaced, and says whether it must be scanned now. */
  needsScan(trustsEvents: boolean): boolean {
    const stats = orNothing(() => lstatSync(`${this.path}/`, { throwIfNoEntry: false }));
    const isNew = stats?.ino !== this.inode;
    if (isNew) this.listen(stats?.ino);
    const signature = stats ? (orNothing(() => signatureAt(`${this.path}/`, 0)) ?? MISSING) : MISSING;
    const isUnexplained = signature !== this.signature && !(trustsEvents && this.hasHeard);
    [this.signature, this.hasHeard] = [signature, false];
    return isNew || isUnexplained;
  }

  /** Compares every file with its last signature. It yields often, so that the caller can spread the work. */
  *scan(): Generator<void> {
    const listed = orNothing(() => this.list()) ?? new Map<string, string>();
    const isByName = this.size === 0;
    // Newest first, as that is where a change most likely is.
    for (const part of [...new Set([...listed.keys(), ...this.known.keys()])].sort().reverse()) {
      const files = listed.get(part) ?? '';
      if (isByName && files === this.known.get(part)?.files) continue;
      const names = namesOf({ files });
      const signatures = new Float64Array(names.length);
      for (let at = 0; at < names.length; at++) {
        if (at % FILES_A_STEP === 0) yield;
        signatures[at] = this.signatureOf(names[at] as string, Date.now());
      }
      const before = this.known.get(part) ?? EMPTY_SNAPSHOT;
      this.known.set(part, { files, signatures });
      for (const name of changedBetween(before, { files, signatures })) {
        const isTold = this.heard.has(name) && this.heard.get(name) === this.signatureOf(name, 0);
        this.heard.delete(name);
        if (!isTold) this.onChange(within(this.folder, name));
      }
    }
  }

  close(): void {
    this.watcher?.close();
  }

  /** By part, the names with a "/" between them, which takes far less memory than a list. */
  private list(): Map<string, string> {
    const wanted = (names: string[]): string => names.filter(this.isWanted).join('/');
    const catalog = catalogOf(this.store, this.folder);
    if (!catalog) return new Map([['', wanted(listFolder(this.store, this.folder))]]);
    return new Map(catalog.parts().map((part) => [part, wanted(catalog.files(part))]));
  }

  private signatureOf(name: string, now: number): number {
    return orNothing(() => signatureAt(`${this.path}/${name}`, now)) ?? MISSING;
  }

  private tell(name: string): void {
    // A second change brings an event of its own, so even a fresh signature holds here.
    const signature = this.signatureOf(name, 0);
    if (signature === MISSING) this.heard.delete(name);
    else this.heard.set(name, signature);
    this.onChange(within(this.folder, name));
  }

  private listen(inode: number | undefined): void {
    this.close();
    this.inode = inode;
    const hear = (_: string, name: string | null): void => {
      this.hasHeard = name !== null;
      if (name !== null && this.isWanted(name)) this.tell(name);
      else this.onOther();
    };
    // With no events, as when the system has no watches left, the scans remain.
    this.watcher = inode === undefined ? undefined : orNothing(() => watch(this.path, hear).on('error', () => {}));
  }
}
