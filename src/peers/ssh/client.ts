import type { Unreadable } from '../../store/records/collection';
import { DEEPEST_LEVEL, Inventory, PARTS, partsOf } from '../../store/sync/inventory';
import { foldCopies, type SyncOptions } from '../../store/sync/sync';
import { readPeerNote } from '../../system/state/notes';
import { emptiedPeer } from '../directory';
import type { Local, PeerState } from '../peer';
import { BATCH_FILES, type Frame, type FrameOf, garbled, type Send } from './frames';
import { BATCH_BYTES, inSyncOrder, Traffic, toPush } from './records';

/** Batches on their way at once. Both ends then work at the same time, and a long line costs few round trips. */
const WINDOW = 3;

/** Work that yields to wait for the next frame, so that it can be run blocking or in the background. */
export type Talk<T> = Generator<void, T, Frame>;

/** The files of which each end has a version that the other lacks. */
type Differences = Record<'ours' | 'theirs', Set<string>>;

/** The end of a connection that asks. */
export class Client {
  private readonly traffic: Traffic;
  /** As the peer last told it. */
  private last = { writers: [] as string[], hasRecords: false, unreadable: [] as Unreadable[] };
  /** What the last comparison took of this machine's time. */
  scanMs = 0;

  constructor(
    private readonly target: string,
    private readonly here: Local,
    private readonly send: Send,
  ) {
    // A count that starts again with each batch would show no progress.
    const beginMerge = (): SyncOptions => ({ ...here.beginMerge(), onProgress: undefined });
    this.traffic = new Traffic({ ...here, beginMerge }, target, send);
  }

  get state(): PeerState & { unreadable: Unreadable[] } {
    const refused = [...this.traffic.refused].map(([file, problem]) => ({ file, problem }));
    return { ...this.last, unreadable: [...this.last.unreadable, ...refused] };
  }

  /** Opens the peer's store, and merges all that differs. */
  *start({ isLive = false }): Talk<void> {
    const { dryRun = false, onStep } = this.here.beginMerge();
    this.send({ type: 'open', isLive, dryRun });
    // The scan takes the time in which ssh connects.
    const inventory = this.scan();
    yield* this.answer('state');
    if (!this.here.refill) this.assertNotEmptied();
    yield* this.exchange(yield* this.differences(inventory));
    for (const [file, problem] of this.traffic.damaged)
      onStep({ action: 'unreadable', root: this.here.store.root, file, problem });
  }

  /** Finds whatever the watchers of both ends have missed. */
  *compareAgain(): Talk<void> {
    yield* this.exchange(yield* this.differences(this.scan()));
  }

  /** Sends what has changed here. With nothing to send, it is a heartbeat. */
  *push(changed: readonly string[]): Talk<void> {
    this.assertNotEmptied();
    yield* this.exchange({ ours: new Set(toPush(this.here, changed)), theirs: new Set() });
  }

  /** Takes a frame that needs no request: a part of a push, or a sign of life. */
  take(frame: Frame): void {
    if (frame.type === 'record') this.traffic.take(frame);
    else if (frame.type === 'state') this.takeState(frame);
    else if (frame.type !== 'working') throw garbled('a frame out of its turn');
  }

  private assertNotEmptied(): void {
    if (!this.last.hasRecords && readPeerNote(this.here.env, this.here.store.root, this.target)?.heldStore)
      throw emptiedPeer(this.target, 'Mount its disk. If it was emptied');
  }

  private scan(): Inventory {
    const start = performance.now();
    const { store } = this.here;
    const options = this.here.beginMerge();
    if (!options.dryRun) foldCopies(store, options);
    const inventory = new Inventory(store, options.onProgress);
    for (const stray of inventory.strays) options.onStep({ action: 'unreadable', root: store.root, ...stray });
    this.traffic.forget();
    this.scanMs = performance.now() - start;
    return inventory;
  }

  private *answer<Type extends 'state' | 'differences'>(type: Type): Talk<FrameOf<Type>> {
    for (;;) {
      const frame: Frame = yield;
      if (frame.type !== 'differences' || type !== 'differences') this.take(frame);
      if (frame.type === type && (frame.type !== 'state' || frame.isAnswer)) return frame as FrameOf<Type>;
    }
  }

  /** It costs one round trip for each level. */
  private *differences(ours: Inventory): Talk<Differences> {
    const found: Differences = { ours: new Set(), theirs: new Set() };
    for (let level = 0, buckets = [0]; buckets.length > 0; level++) {
      if (level > DEEPEST_LEVEL) throw garbled('a comparison without an end');
      const unequal: number[] = [];
      for (let at = 0; at < buckets.length; at += PARTS) {
        const some = buckets.slice(at, at + PARTS);
        this.send({ type: 'compare', level, buckets: some.map((bucket) => [bucket, ours.digest(level, bucket)]) });
      }
      for (let at = 0; at < buckets.length; at += PARTS) {
        const { split, listed } = yield* this.answer('differences');
        for (const [bucket, digests] of split)
          unequal.push(...partsOf(level, bucket).filter((part, n) => ours.digest(level + 1, part) !== digests[n]));
        for (const [bucket, entries] of listed) {
          const [here, there] = [new Map(ours.entries(level, bucket)), new Map(entries)];
          for (const [file, hash] of here) if (there.get(file) !== hash) found.ours.add(file);
          for (const [file, hash] of there) if (here.get(file) !== hash) found.theirs.add(file);
        }
      }
      buckets = unequal;
    }
    return found;
  }

  /** Sends our versions and asks for the peer's. It ends once both ends have merged them. */
  private *exchange({ ours, theirs }: Differences): Talk<void> {
    const files = inSyncOrder(new Set([...ours, ...theirs]));
    let [at, unanswered] = [0, 0];
    do {
      const wanted: string[] = [];
      for (let bytes = 0, end = Math.min(files.length, at + BATCH_FILES); at < end && bytes < BATCH_BYTES; at++) {
        const file = files[at] as string;
        if (theirs.has(file)) wanted.push(file);
        if (ours.has(file)) bytes += this.traffic.offer(file, { ifNew: !theirs.has(file) });
      }
      if (wanted.length > 0) this.send({ type: 'want', files: wanted });
      this.send({ type: 'merge' });
      for (unanswered++; unanswered > (at < files.length ? WINDOW - 1 : 0); unanswered--) yield* this.answer('state');
    } while (at < files.length);
  }

  private takeState({ written, writers, hasRecords, unreadable }: FrameOf<'state'>): void {
    this.last = { writers, hasRecords, unreadable: unreadable ?? this.last.unreadable };
    this.traffic.mergeArrived();
    if (written.length === 0) return;
    const { onStep } = this.here.beginMerge();
    for (const file of written) onStep({ action: 'write', root: this.target, file });
  }
}
