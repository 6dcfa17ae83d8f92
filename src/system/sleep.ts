import { setTimeout as sleep } from 'node:timers/promises';

/** Sleeps by blocking the thread, for code that must stay synchronous. */
export function pause(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

/** Waits that long, or until `signal` is aborted. It never rejects. */
export function rest(ms: number, signal: AbortSignal): Promise<void> {
  return sleep(ms, undefined, { signal }).catch(() => {});
}
