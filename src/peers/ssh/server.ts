import { existsSync } from 'node:fs';
import { NeedsError } from '../../domain/errors';
import type { Unreadable } from '../../store/records/collection';
import { assertUsable, storeExists } from '../../store/store';
import { DEEPEST_LEVEL, Inventory, partsOf } from '../../store/sync/inventory';
import type { Step } from '../../store/sync/reconcile';
import { foldCopies, type SyncOptions } from '../../store/sync/sync';
import { safeName } from '../../system/files/rooted-files';
import { notAStore, stateOfFolder } from '../directory';
import { EMPTIED, type Link, type Local } from '../peer';
import { BATCH_FILES, encodeFrame, type Frame, type FrameOf, FrameReader, garbled, type Header } from './frames';
import { Traffic, toPush } from './records';

/** A bucket with more files is split. */
const MOST_LISTED = 192;
const WORKING_EVERY_MS = 2000;
const WRITE_BYTES = 64 * 1024;
const MOST_UNREADABLE = 2000;
const CLIENT = 'the end that connected';

type Served = Local & Pick<Link, 'onChange'>;

/** The serving end of one connection. It reads and writes the records of one store, and does nothing else. */
export class Server {
  private readonly reader: FrameReader;
  private readonly traffic: Traffic;
  private mode: FrameOf<'open'> | undefined;
  private inventory: Inventory | undefined;
  private strays: Unreadable[] = [];
  private written: string[] = [];
  private hadRecords = false;
  private toldUnreadable = '[]';
  private unsent: Buffer[] = [];
  private unsentBytes = 0;
  private sentAt = performance.now();

  /** `write` blocks while the other end is not reading. `onFailure` takes what a push throws. */
  constructor(
    private readonly served: Served,
    private readonly write: (bytes: Buffer) => void,
    private readonly onFailure: (error: unknown) => void,
  ) {
    const here = { ...served, beginMerge: () => this.beginMerge() };
    this.reader = new FrameReader(served.store.host, CLIENT);
    this.traffic = new Traffic(here, CLIENT, (header, body) => this.send(header, body), MOST_UNREADABLE);
  }

  receive(chunk: Buffer): void {
    this.reader.push(chunk);
    for (let frame = this.reader.next(); frame; frame = this.reader.next()) this.handle(frame);
    // Bytes that make no whole request yet.
    if (this.mode) this.sayWorking();
  }

  private send(header: Header, body?: Uint8Array): void {
    const frame = encodeFrame(header, body);
    this.unsent.push(frame);
    this.unsentBytes += frame.length;
    // Records are buffered until the frame that follows them, as TCP may delay a second small packet until the first is
    // acknowledged.
    if (header.type === 'record' && this.unsentBytes < WRITE_BYTES) return;
    this.write(Buffer.concat(this.unsent));
    [this.unsent, this.unsentBytes] = [[], 0];
    this.sentAt = performance.now();
  }

  /** A slow line or a large store must not look like a frozen peer. */
  private readonly sayWorking = (): void => {
    if (performance.now() - this.sentAt > WORKING_EVERY_MS) this.send({ type: 'working' });
  };

  private handle(frame: Frame): void {
    if (frame.type === 'open' && !this.mode) this.open(frame);
    else if (!this.mode) throw garbled('a request before the store was opened');
    else if (frame.type === 'compare') this.compare(frame);
    else if (frame.type === 'want') for (const file of frame.files) this.traffic.offer(file);
    else if (frame.type === 'record') this.traffic.take(frame);
    else if (frame.type === 'merge') this.answerMerge();
    else throw garbled('a frame out of its turn');
  }

  private assertServable(): void {
    const { store } = this.served;
    assertUsable(store);
    if (this.hadRecords && !stateOfFolder(store).hasRecords)
      throw new NeedsError('fault', `${store.root} ${EMPTIED}.`, 'Mount its disk.');
    if (existsSync(store.root) && !storeExists(store)) throw notAStore(store.root);
  }

  private open(frame: FrameOf<'open'>): void {
    this.assertServable();
    this.mode = frame;
    if (frame.isLive) this.served.onChange((files) => this.push(files));
    this.sendState(true);
  }

  private compare({ level, buckets }: FrameOf<'compare'>): void {
    if (level === 0) {
      const { store } = this.served;
      if (!this.mode?.dryRun) foldCopies(store, this.served.beginMerge());
      this.traffic.forget();
      this.inventory = new Inventory(store, this.sayWorking);
      this.strays = this.inventory.strays;
    }
    const { inventory } = this;
    if (!inventory) throw garbled('a frame out of its turn');
    const answer: Extract<Header, { type: 'differences' }> = { type: 'differences', split: [], listed: [] };
    for (const [bucket, digest] of buckets) {
      if (inventory.digest(level, bucket) === digest) continue;
      const isListed = inventory.size(level, bucket) <= MOST_LISTED || level === DEEPEST_LEVEL;
      if (isListed) answer.listed.push([bucket, inventory.entries(level, bucket)]);
      else answer.split.push([bucket, partsOf(level, bucket).map((part) => inventory.digest(level + 1, part))]);
    }
    this.send(answer);
  }

  private beginMerge(): SyncOptions {
    this.assertServable();
    const dryRun = this.mode?.dryRun;
    const options = this.served.beginMerge();
    const onStep = (step: Step): void => {
      if (step.action === 'write') this.written.push(step.file);
      if (!dryRun) options.onStep(step);
    };
    return { dryRun, onStep, onProgress: this.sayWorking };
  }

  private answerMerge(): void {
    this.inventory = undefined;
    this.assertServable();
    this.traffic.mergeArrived();
    this.sendState(true);
  }

  private push(changed: readonly string[]): void {
    try {
      const files = toPush(this.served, changed);
      for (let at = 0; at < files.length; at += BATCH_FILES) {
        const sizes = files.slice(at, at + BATCH_FILES).map((file) => this.traffic.offer(file, { ifNew: true }));
        if (sizes.some(Boolean) || JSON.stringify(this.unreadable()) !== this.toldUnreadable) this.sendState(false);
      }
    } catch (error) {
      this.onFailure(error);
    }
  }

  /** In the order of a sync, so that rulings are the last to be left out of a list that is too long. */
  private unreadable(): Unreadable[] {
    const damaged = [...this.traffic.damaged].map(([file, problem]) => ({ file, problem }));
    const refused = [...this.traffic.refused].map(([file, why]) => ({ file, problem: `was not taken there: ${why}` }));
    const all = [...damaged, ...refused, ...this.strays].slice(0, MOST_UNREADABLE);
    return all.map(({ file, problem }) => ({ file, problem: problem.slice(0, 300) }));
  }

  private sendState(isAnswer: boolean): void {
    const { store } = this.served;
    const { writers, hasRecords } = stateOfFolder(store);
    this.hadRecords ||= hasRecords;
    const unreadable = this.unreadable();
    const told = JSON.stringify(unreadable);
    this.send({
      type: 'state',
      isAnswer,
      written: this.written,
      writers: [...new Set([safeName(store.host), ...writers])],
      hasRecords,
      ...(told !== this.toldUnreadable && { unreadable }),
    });
    [this.written, this.toldUnreadable] = [[], told];
  }
}
