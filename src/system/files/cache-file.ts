import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { orNothing } from '../../domain/errors';
import { writeAtomically } from './atomic-write';

// The cache is disposable: a file that is missing, damaged or unwritable only costs time. Damage must be noticed,
// though, as it could change an answer or crash V8. So a file has its bytes twice: comparing the two copies is
// native code, where a checksum would cost 3 ms.

/** Stands between the two copies. Without it a file of zeros, as a power cut can leave, would pass. */
const MIDDLE = 0xa5;

export function readCache(path: string): Buffer | undefined {
  const stored = existsSync(path) ? orNothing(() => readFileSync(path)) : undefined;
  const bytes = stored?.subarray(0, stored.length >> 1);
  if (!bytes?.length || stored?.[bytes.length] !== MIDDLE) return undefined;
  return bytes.equals(stored.subarray(bytes.length + 1)) ? bytes : undefined;
}

/** Says whether the file was written. */
export function writeCache(path: string, produce: () => Buffer): boolean {
  const twice = (bytes: Buffer): Buffer => Buffer.concat([bytes, Buffer.of(MIDDLE), bytes]);
  const isWritten = orNothing(() => {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    return writeAtomically(path, () => twice(produce()));
  });
  return isWritten === true;
}

/** A cache file with a value of JSON on each line. A line is parsed only when it is asked for. */
export class CachedLines {
  private constructor(readonly bytes: Buffer) {}

  /** What could not be written, as in a sandbox. An operation still reads back what it has found out. */
  private static readonly unwritten = new Map<string, unknown[]>();

  static read(path: string): CachedLines | undefined {
    const values = CachedLines.unwritten.get(path);
    const bytes = values ? bytesOf(values) : readCache(path);
    return bytes && new CachedLines(bytes);
  }

  static write(path: string, ...values: unknown[]): void {
    const { unwritten } = CachedLines;
    unwritten.delete(path);
    if (writeCache(path, () => bytesOf(values))) return;
    // Only until this operation ends, as the next one must see what other processes have saved meanwhile.
    if (unwritten.size === 0) queueMicrotask(() => unwritten.clear());
    unwritten.set(path, values);
  }

  line<T>(number: number): T {
    let start = 0;
    for (let passed = 0; passed < number; passed++) start = this.bytes.indexOf('\n', start) + 1;
    return JSON.parse(this.bytes.toString('utf8', start, this.bytes.indexOf('\n', start)));
  }
}

function bytesOf(values: readonly unknown[]): Buffer {
  return Buffer.from(values.map((value) => `${JSON.stringify(value)}\n`).join(''));
}
