import { useEffect, useState } from 'preact/hooks';
import type { Status } from '../../../domain/attention/roll-up';
import type { Info } from '../info';
import { ask, type Failure, follow } from './server';

const RETRY_MS = 1500;
const CLOCK_MS = 5000;

export interface Fleet {
  status?: Status;
  info?: Info;
  /** Why `status` is not current. While there is one, nothing on the page may look calm. */
  failure?: Failure;
  seenAt?: number;
}

function keepCurrent(show: (change: Partial<Fleet>) => void): void {
  let stop = new AbortController();
  let info: Info | undefined;
  let isLoading = false;
  let isStale = false;
  let cause: Failure | undefined;
  // One request at a time, and one more for all the changes that came meanwhile.
  const load = async (): Promise<void> => {
    isStale = true;
    if (isLoading) return;
    isLoading = true;
    const { signal } = stop;
    try {
      while (isStale) {
        isStale = false;
        info ??= await ask<Info>('info');
        const status = await ask<Status>('status');
        if (!signal.aborted) show({ status, info, failure: undefined, seenAt: Date.now() });
      }
    } catch (failure) {
      cause = failure as Failure;
      stop.abort();
    }
    isLoading = false;
  };
  const connect = (): void => {
    stop = new AbortController();
    cause = undefined;
    follow(load, stop).catch((failure: Failure) => {
      stop.abort();
      show({ failure: cause ?? failure });
      if ((cause ?? failure).status !== 401) setTimeout(connect, RETRY_MS);
    });
  };
  // A phone freezes a page in the background, and what it showed then may be hours old.
  document.addEventListener('visibilitychange', () => document.hidden || stop.signal.aborted || load());
  connect();
}

export function useFleet(): Fleet {
  const [fleet, setFleet] = useState<Fleet>({});
  useEffect(() => keepCurrent((change) => setFleet((old) => ({ ...old, ...change }))), []);
  return fleet;
}

export function useNow(): number {
  const [, setBeat] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setBeat((beat) => beat + 1), CLOCK_MS);
    return () => clearInterval(timer);
  }, []);
  return Date.now();
}
