import { closeSync, fstatSync, mkdirSync, openSync, readFileSync, readSync } from 'node:fs';
import { dirname } from 'node:path';
import { orNothing } from '../../domain/errors';
import { writeAtomically } from '../../system/files/atomic-write';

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

/** A large cache file of text, of which only what is asked for is read. */
export interface CacheText {
  length: number;
  subarray(start: number, end: number): Buffer;
}

/** Gives nothing where the file does not begin with `token`, or is damaged in what `use` reads of the rest. */
export function readInPart<T>(path: string, token: string, use: (text: CacheText) => T): T | undefined {
  const descriptor = orNothing(() => openSync(path, 'r'));
  if (descriptor === undefined) return undefined;
  const result = orNothing(() => {
    const size = fstatSync(descriptor).size >> 1;
    const once = (start: number, length: number): Buffer => {
      const bytes = Buffer.allocUnsafe(length);
      return bytes.subarray(0, readSync(descriptor, bytes, 0, length, start));
    };
    const checked = (start: number, end: number): Buffer => {
      const length = Math.max(0, Math.min(end, size) - start);
      const bytes = once(start, length);
      if (bytes.includes(0) || !bytes.equals(once(size + 1 + start, length))) throw new Error('Damaged.');
      return bytes;
    };
    const skip = token.length;
    if (checked(0, skip).toString('latin1') !== token) return undefined;
    return use({ length: size - skip, subarray: (start, end) => checked(skip + start, skip + end) });
  });
  closeSync(descriptor);
  return result;
}

export function writeCache(path: string, produce: () => Buffer): void {
  const twice = (bytes: Buffer): Buffer => Buffer.concat([bytes, Buffer.of(MIDDLE), bytes]);
  orNothing(() => {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeAtomically(path, () => twice(produce()));
  });
}
