import { orNothing } from '../../domain/errors';
import { placeOf } from '../../store/kinds/all';
import { hashOf } from '../../store/sync/inventory';
import type { Step } from '../../store/sync/reconcile';
import { foldCopies, mergeArrivals, unlisted } from '../../store/sync/sync';
import { hasFolder, readBytes } from '../../system/files/rooted-files';
import type { Local } from '../peer';
import { BATCH_FILES, type FrameOf, garbled, type Send } from './frames';

/** A batch ends with the file that takes it past this size. */
export const BATCH_BYTES = 4 * 1024 * 1024;

/** The records' own files among `files`, in the order in which a sync must bring them. */
export function inSyncOrder(files: Iterable<string>): string[] {
  const ranked = [...files].flatMap((file) => {
    const place = placeOf(file);
    return place ? [{ file, rank: place.rank }] : [];
  });
  return ranked.sort((a, b) => a.rank - b.rank || (a.file < b.file ? -1 : 1)).map(({ file }) => file);
}

/** The records to push for these changes. A sync tool's copy is folded in, which then changes its record. */
export function toPush(here: Local, changed: readonly string[]): string[] {
  const files = inSyncOrder(changed);
  if (files.length < changed.length) foldCopies(here.store, here.beginMerge());
  return files;
}

/** One end's traffic in records. Each end sends its own version, and both then make the same merge. */
export class Traffic {
  /** The problems of our own files, which are never sent. */
  readonly damaged = new Map<string, string>();
  /** The problems of the other end's files that it can read and this release cannot. */
  readonly refused = new Map<string, string>();
  /** The hash of the version that last crossed, either way. It keeps an arrival from being sent back. */
  private readonly crossed = new Map<string, number>();
  private arrived = new Map<string, Uint8Array>();
  private arrivedBytes = 0;

  constructor(
    private readonly here: Local,
    private readonly peer: string,
    private readonly send: Send,
    private readonly mostRefused = Number.POSITIVE_INFINITY,
  ) {}

  /** A comparison finds out afresh what differs, and what is damaged. */
  forget(): void {
    this.crossed.clear();
    this.damaged.clear();
    this.refused.clear();
  }

  /** Sends a record, and gives its size. With `ifNew`, not the version that the other end is known to have. */
  offer(file: string, { ifNew = false } = {}): number {
    const place = placeOf(file);
    if (!place) return 0;
    // It throws for a folder that is a link, which could lead out of the store.
    hasFolder(this.here.store, place.folder);
    this.damaged.delete(file);
    if (ifNew && this.hasCrossed(file)) return 0;
    const { readable, damaged } = unlisted(this.here.store, place).versions(place.name);
    if (damaged[0]) this.damaged.set(file, damaged[0].problem);
    const bytes = readable[0]?.bytes;
    if (!bytes) return 0;
    const hash = hashOf(file, bytes);
    this.crossed.set(file, hash);
    this.send({ type: 'record', file, hash }, bytes);
    return bytes.length;
  }

  private hasCrossed(file: string): boolean {
    const bytes = this.crossed.has(file) && orNothing(() => readBytes(this.here.store, file));
    return !!bytes && hashOf(file, bytes) === this.crossed.get(file);
  }

  take({ file, hash, body }: FrameOf<'record'>): void {
    if (hashOf(file, body) !== hash) throw garbled('a record that was changed on its way');
    if (placeOf(file)) this.crossed.set(file, hash);
    this.refused.delete(file);
    this.arrived.set(file, body);
    this.arrivedBytes += body.length;
    if (this.arrived.size > BATCH_FILES || this.arrivedBytes > 2 * BATCH_BYTES) this.mergeArrived();
  }

  mergeArrived(): void {
    if (this.arrived.size === 0) return;
    const options = this.here.beginMerge();
    const files = this.arrived;
    [this.arrived, this.arrivedBytes] = [new Map(), 0];
    const onStep = (step: Step): void => {
      if (step.action === 'set-aside') this.damaged.delete(step.file);
      if (step.action === 'unreadable' && step.root === this.peer) {
        this.crossed.delete(step.file);
        if (this.refused.size < this.mostRefused) this.refused.set(step.file, step.problem);
      } else options.onStep(step);
    };
    mergeArrivals(this.here.store, this.peer, files, { ...options, onStep });
  }
}
