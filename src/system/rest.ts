import { setTimeout as sleep } from 'node:timers/promises';

/** Waits that long, or until `signal` is aborted. It never rejects. */
export function rest(ms: number, signal: AbortSignal): Promise<void> {
  return sleep(ms, undefined, { signal }).catch(() => {});
}
