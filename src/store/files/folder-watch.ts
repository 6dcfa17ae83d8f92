import { type FSWatcher, lstatSync, watch } from 'node:fs';
import { orNothing } from '../../domain/errors';
import type { Store } from '../store';
import { listFolder, pathOf, within } from './read';
import { signatureAt } from './signature';

const MISSING = -1;
const FILES_A_STEP = 64;

/** File events for one folder, and the signatures by which a scan finds what the events missed. */
export class FolderWatch {
  private readonly known = new Map<string, number>();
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
    const listed = (orNothing(() => listFolder(this.store, this.folder)) ?? []).filter(this.isWanted);
    for (const [at, name] of listed.entries()) {
      if (at % FILES_A_STEP === 0) yield;
      this.look(name, Date.now());
    }
    if (this.known.size === listed.length) return;
    const present = new Set(listed);
    for (const name of this.known.keys()) if (!present.has(name)) this.look(name, Date.now());
  }

  close(): void {
    this.watcher?.close();
  }

  private look(name: string, now: number, isSure = false): void {
    const signature = orNothing(() => signatureAt(`${this.path}/${name}`, now)) ?? MISSING;
    if (!isSure && signature === (this.known.get(name) ?? MISSING)) return;
    if (signature === MISSING) this.known.delete(name);
    else this.known.set(name, signature);
    this.onChange(within(this.folder, name));
  }

  private listen(inode: number | undefined): void {
    this.close();
    this.inode = inode;
    const hear = (_: string, name: string | null): void => {
      this.hasHeard = name !== null;
      // A second change brings an event of its own, so even a fresh signature holds here.
      if (name !== null && this.isWanted(name)) this.look(name, 0, true);
      else this.onOther();
    };
    // With no events, as when the system has no watches left, the scans remain.
    this.watcher = inode === undefined ? undefined : orNothing(() => watch(this.path, hear).on('error', () => {}));
  }
}
