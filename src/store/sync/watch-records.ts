import { orNothing } from '../../domain/errors';
import { OUR_TEMPORARY } from '../../system/files/atomic-write';
import { FILES_A_STEP, FolderWatch } from '../files/folder-watch';
import { hasReliableFolderTimes } from '../files/signature';
import { everyFolder, GROUPING_FOLDERS } from '../kinds/all';
import type { RecordKind } from '../kinds/kind';
import type { Store } from '../store';

// Three ways to learn of a change, each behind the one before. File events are at once. A look at each folder's own
// signature, every second, serves mounts with no events. A slow sweep over every file finds what both have missed.

const GATHER_MS = 5;
const LOOK_EVERY_MS = 1000;
/** The sweep comes round in this many looks, which is within ten minutes, and a small store's far sooner. */
const LOOKS_A_SWEEP = 500;
const FEWEST_STEPS = 3;
/** The most that it may wait for a slow mount at each look. */
const SWEEP_MS = 50;
const SCAN_MS = 15;

export interface WatchOptions {
  /** Also tell of other files among the records, such as a cloud folder's placeholders. */
  withStrays?: boolean;
}

function filesOf({ folder, name, extension }: RecordKind, { withStrays }: WatchOptions): (file: string) => boolean {
  if (withStrays && folder !== '') return (file) => !OUR_TEMPORARY.test(file);
  const start = new RegExp(`^(?:${name})`);
  return (file) => file.endsWith(extension) && start.test(file);
}

/** Runs a part of `work`, and says whether that finished it. */
function advance(work: Generator<void>, ms: number, steps = Number.POSITIVE_INFINITY): boolean {
  const until = performance.now() + ms;
  for (let step = 0; step < steps && performance.now() < until; step++) if (work.next().done) return true;
  return false;
}

class RecordWatch {
  private readonly folders = new Map<string, FolderWatch>();
  private readonly changed = new Set<string>();
  private readonly due = new Set<FolderWatch>();
  private readonly looking = setInterval(() => this.look(), LOOK_EVERY_MS);
  private readonly timers = new Map<string, NodeJS.Timeout>();
  private scanning: Generator<void> | undefined;
  private sweeping: Generator<void> | undefined;
  private isStarted = false;

  constructor(
    private readonly store: Store,
    private readonly onChange: (files: string[]) => void,
    private readonly options: WatchOptions,
  ) {
    this.findDue();
    for (const _ of this.scanDue());
    this.isStarted = true;
  }

  stop(): void {
    clearInterval(this.looking);
    for (const timer of this.timers.values()) clearTimeout(timer);
    for (const folder of this.folders.values()) folder.close();
  }

  private soon(name: string, work: () => void): void {
    if (this.timers.has(name)) return;
    const run = (): void => {
      this.timers.delete(name);
      work();
    };
    this.timers.set(name, setTimeout(run, GATHER_MS));
  }

  private readonly note = (file: string): void => {
    if (!this.isStarted) return;
    this.changed.add(file);
    this.soon('tell', () => {
      const files = [...this.changed];
      this.changed.clear();
      this.onChange(files);
    });
  };

  private add(folder: string, isWanted: () => (name: string) => boolean): void {
    if (this.folders.has(folder)) return;
    const holdsFolders = folder === '' || GROUPING_FOLDERS.includes(folder);
    const onOther = (): void => void (holdsFolders && this.soon('folders', () => this.scanChanged()));
    this.folders.set(folder, new FolderWatch(this.store, folder, isWanted(), this.note, onOther));
  }

  private findDue(): void {
    for (const folder of GROUPING_FOLDERS) this.add(folder, () => () => false);
    const folders = orNothing(() => everyFolder(this.store)) ?? [];
    for (const { kind, folder } of folders) this.add(folder, () => filesOf(kind, this.options));
    // A network mount has events for this machine's writes alone, so there they explain no change of a folder.
    const trustsEvents = hasReliableFolderTimes(this.store);
    for (const folder of this.folders.values()) if (folder.needsScan(trustsEvents)) this.due.add(folder);
  }

  private *scanDue(): Generator<void> {
    for (const folder of this.due) {
      this.due.delete(folder);
      yield* folder.scan();
    }
  }

  private *scanAll(): Generator<void> {
    for (const folder of this.folders.values()) yield* folder.scan();
  }

  private scanOn(): void {
    this.scanning ??= this.scanDue();
    if (advance(this.scanning, SCAN_MS)) this.scanning = undefined;
    else this.soon('scan', () => this.scanOn());
  }

  private scanChanged(): void {
    this.findDue();
    if (this.due.size > 0) this.scanOn();
  }

  private look(): void {
    this.scanChanged();
    const files = [...this.folders.values()].reduce((sum, { size }) => sum + size, 0);
    this.sweeping ??= this.scanAll();
    const steps = Math.max(FEWEST_STEPS, Math.ceil(files / FILES_A_STEP / LOOKS_A_SWEEP));
    if (advance(this.sweeping, SWEEP_MS, steps)) this.sweeping = undefined;
  }
}

/**
 * Tells of each record file that comes, changes or goes from now on, such as `needs/ID.yaml` or a conflict copy of it.
 * It may tell of one twice. The store need not exist yet. It returns a function that stops it.
 */
export function watchRecords(
  store: Store,
  onChange: (files: string[]) => void,
  options: WatchOptions = {},
): () => void {
  const watch = new RecordWatch(store, onChange, options);
  return () => watch.stop();
}
