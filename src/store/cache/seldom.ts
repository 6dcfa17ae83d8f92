import { HOUR } from '../../domain/time';
import type { Store } from '../store';
import { readCache, writeCache } from './cache-file';

const MANY = 1000;

/** For tidying that can wait. `work` says how many files it looked at; where those were many, it rests for an hour. */
export function seldomIfLarge(store: Store, job: string, now: number, work: () => number): void {
  const file = `${store.cache}/tidied/${job}`;
  if (Math.abs(now - Number(readCache(file)?.toString())) < HOUR) return;
  if (work() >= MANY) writeCache(file, () => Buffer.from(String(now)));
}
