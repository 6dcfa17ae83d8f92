import { gzipSync } from 'node:zlib';
import type { Context } from '../../app/context/context';
import { fleetStatus } from '../../app/status/status';
import { type StatusWatch, watchStatus } from '../../app/status/watch';

export interface StatusReply {
  text: string;
  gzipped(): Uint8Array<ArrayBuffer>;
}

const GATHER_MS = 10;

/** What all open pages share: one watch on the store, and one look for the requests that arrive together. */
export class Live {
  private readonly listeners = new Set<() => void>();
  private watch: StatusWatch | undefined;
  private coming: Promise<StatusReply> | undefined;

  constructor(private readonly open: () => Context) {}

  /** The look starts after the request has arrived, so its answer is never older than the request. */
  status(): Promise<StatusReply> {
    this.coming ??= new Promise((resolve) => setTimeout(resolve, GATHER_MS)).then(() => {
      this.coming = undefined;
      const text = JSON.stringify(fleetStatus(this.open(), { slow: true }));
      let zipped: Uint8Array<ArrayBuffer> | undefined;
      return { text, gzipped: () => (zipped ??= new Uint8Array(gzipSync(text, { level: 1 }))) };
    });
    return this.coming;
  }

  /** The store is watched only while somebody listens. It gives the way to stop. */
  listen(onChange: () => void): () => void {
    this.watch ??= watchStatus(this.open, () => {
      for (const listener of this.listeners) listener();
    });
    this.listeners.add(onChange);
    return () => {
      this.listeners.delete(onChange);
      if (this.listeners.size > 0) return;
      this.watch?.stop();
      this.watch = undefined;
    };
  }
}
