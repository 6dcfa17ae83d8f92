import { readFileSync } from 'node:fs';
import { orNothing } from '../domain/errors';

/** Nothing where the file is missing or is not JSON. The value is not checked. */
export function readJsonFile<T = unknown>(path: string): T | undefined {
  return orNothing<T>(() => JSON.parse(readFileSync(path, 'utf8')));
}
