import { useEffect, useState } from 'preact/hooks';
import type { Status } from '../../../domain/sessions/roll-up';
import type { Info } from '../info';
import { callApi, type Failure, follow } from './server';

const RETRY_MS = 1500;
const CLOCK_MS = 5000;

export interface Fleet {
  status?: Status;
  info?: Info;
  /** Why `status` is out of date. While it is set, the page must not show "all clear". */
  failure?: Failure;
  seenAt?: number;
}

/** One connection, until it fails. Its requests end with it, so that a late reply cannot pass for a current one. */
async function connect(show: (change: Partial<Fleet>) => void): Promise<Failure> {
  const stop = new AbortController();
  const { signal } = stop;
  let info: Info | undefined;
  let isLoading = false;
  let isStale = false;
  let cause: Failure | undefined;
  // One request at a time, and one more for all the changes that came meanwhile.
  const load = async (): Promise<void> => {
    isStale = true;
    if (isLoading) return;
    isLoading = true;
    try {
      while (isStale) {
        isStale = false;
        info ??= await callApi<Info>('info', undefined, signal);
        const status = await callApi<Status>('status', undefined, signal);
        if (!signal.aborted) show({ status, info, failure: undefined, seenAt: Date.now() });
      }
    } catch (failure) {
      cause = failure as Failure;
      stop.abort();
    }
    isLoading = false;
  };
  // A phone freezes a page in the background, and what it showed then may be hours old.
  document.addEventListener('visibilitychange', () => document.hidden || load(), { signal });
  const failure = await follow(load, stop).catch((thrown: Failure) => thrown);
  stop.abort();
  return cause ?? failure;
}

async function keepCurrent(show: (change: Partial<Fleet>) => void): Promise<void> {
  const failure = await connect(show);
  show({ failure });
  if (failure.status !== 401) setTimeout(keepCurrent, RETRY_MS, show);
}

export function useFleet(): Fleet {
  const [fleet, setFleet] = useState<Fleet>({});
  useEffect(() => void keepCurrent((change) => setFleet((old) => ({ ...old, ...change }))), []);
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
