import { useEffect, useState } from 'preact/hooks';
import { callApi, type Failure } from '../server';

export interface Resource<T> {
  value: T | undefined;
  /** While it is set, `value` may be out of date. */
  failure: Failure | undefined;
}

/** What a GET gives. It is fetched again whenever one of `changes` does. */
export function useResource<T>(path: string, ...changes: unknown[]): Resource<T> & { set(value: T): void } {
  const [resource, setResource] = useState<Resource<T>>({ value: undefined, failure: undefined });
  const set = (value: T): void => setResource({ value, failure: undefined });
  useEffect(() => {
    const stop = new AbortController();
    const fail = (failure: Failure): void => {
      if (!stop.signal.aborted) setResource(({ value }) => ({ value, failure }));
    };
    callApi<T>(path, undefined, stop.signal).then((value) => stop.signal.aborted || set(value), fail);
    return () => stop.abort();
  }, [path, ...changes]);
  return { ...resource, set };
}
