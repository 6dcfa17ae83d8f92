import { gzipSync } from 'node:zlib';
import type { Context } from '../../app/context/context';
import { fleetStatus } from '../../app/status/status';
import { type StatusWatch, watchStatus } from '../../app/status/watch';

interface StatusReply {
  text: string;
  gzipped(): Uint8Array<ArrayBuffer>;
}

const GATHER_MS = 10;

/** All open pages share one watch on the store, and requests that arrive together share one read. */
export class Live {
  private readonly listeners = new Set<() => void>();
  private watch: StatusWatch | undefined;
  private coming: Promise<StatusReply> | undefined;

  constructor(private readonly open: () => Context) {}

  /** The read starts after the request arrives, so the reply is never older than the request. */
  status(): Promise<StatusReply> {
    this.coming ??= new Promise((resolve) => setTimeout(resolve, GATHER_MS)).then(() => {
      this.coming = undefined;
      const text = JSON.stringify(fleetStatus(this.open(), { slow: true }));
      let zipped: Uint8Array<ArrayBuffer> | undefined;
      return { text, gzipped: () => (zipped ??= new Uint8Array(gzipSync(text, { level: 1 }))) };
    });
    return this.coming;
  }

  /** Returns a function that unsubscribes. The last one to do so ends the watch. */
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
