import { mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { orNothing } from '../../domain/errors';
import { writeAtomically } from '../../system/atomic-write';

// The cache is disposable: a file that is missing, damaged or unwritable only costs time. Damage must be noticed,
// though, as it could change an answer or crash V8. So a file holds its bytes twice: comparing the two copies is
// native code, where a checksum would cost 3 ms.

/** Stands between the two copies. Without it a file of zeros, as a power cut can leave, would pass. */
const MIDDLE = 0xa5;

export function readCache(path: string): Buffer | undefined {
  const stored = orNothing(() => readFileSync(path));
  const bytes = stored?.subarray(0, stored.length >> 1);
  if (!bytes?.length || stored?.[bytes.length] !== MIDDLE) return undefined;
  return bytes.equals(stored.subarray(bytes.length + 1)) ? bytes : undefined;
}

export function writeCache(path: string, produce: () => Buffer): void {
  const twice = (bytes: Buffer): Buffer => Buffer.concat([bytes, Buffer.of(MIDDLE), bytes]);
  orNothing(() => {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeAtomically(path, () => twice(produce()));
  });
}
