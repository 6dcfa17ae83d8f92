import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

// The cache is disposable: a file that is missing, damaged or unwritable only costs time. Each ends in a checksum,
// because damage that still parses would change an answer, and V8 crashes on damaged code.

const TRAILER_BYTES = 8;

function checksum(bytes: Buffer): number {
  const aligned = bytes.byteOffset % 4 === 0 ? bytes : new Uint8Array(bytes);
  const words = new Int32Array(aligned.buffer, aligned.byteOffset, aligned.length >> 2);
  let sum = bytes.length;
  for (let index = 0; index < words.length; index++)
    sum = (Math.imul(sum, 0x9e3779b1) + (words[index] as number)) ^ (sum >>> 15);
  return bytes.subarray(words.length * 4).reduce((total, byte) => (Math.imul(total, 257) + byte) | 0, sum);
}

function trailerOf(bytes: Buffer): string {
  return (checksum(bytes) >>> 0).toString(16).padStart(TRAILER_BYTES, '0');
}

export function readCache(path: string): Buffer | undefined {
  try {
    const whole = readFileSync(path);
    const bytes = whole.subarray(0, -TRAILER_BYTES);
    return whole.toString('latin1', bytes.length) === trailerOf(bytes) ? bytes : undefined;
  } catch {
    return undefined;
  }
}

/** `produce` runs only once the folder is known to take a file, as it does not in an agent's sandbox. */
export function writeCache(path: string, produce: () => Buffer): void {
  const temporary = `${path}.${process.pid}-${Math.random().toString(36).slice(2)}.tmp`;
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(temporary, '', { flag: 'wx' });
    try {
      const bytes = produce();
      writeFileSync(temporary, Buffer.concat([bytes, Buffer.from(trailerOf(bytes))]));
      renameSync(temporary, path);
    } catch {
      rmSync(temporary, { force: true });
    }
  } catch {}
}

export function readCachedJson<T>(path: string): T | undefined {
  const bytes = readCache(path);
  return bytes && JSON.parse(bytes.toString());
}

export function writeCachedJson(path: string, value: unknown): void {
  writeCache(path, () => Buffer.from(JSON.stringify(value)));
}
