import { mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { writeAtomically } from '../../system/atomic-write';

// The cache is disposable: a file that is missing, damaged or unwritable only costs time. Each file carries an
// integrity check, because damage that still parses would change an answer, and V8 crashes on damaged code.

interface IntegrityCheck {
  add(bytes: Buffer): Buffer;
  verify(stored: Buffer): Buffer | undefined;
}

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

const CHECKSUM: IntegrityCheck = {
  add: (bytes) => Buffer.concat([bytes, Buffer.from(trailerOf(bytes))]),
  verify(stored) {
    const bytes = stored.subarray(0, -TRAILER_BYTES);
    return stored.toString('latin1', bytes.length) === trailerOf(bytes) ? bytes : undefined;
  },
};

/** Stands between the two copies. Without it a file of zeros, as a power cut can leave, would pass. */
const MIDDLE = 0xa5;

/** The bytes twice over. Comparing them is native code, where a checksum would cost a hook 3 ms. */
export const TWICE: IntegrityCheck = {
  add: (bytes) => Buffer.concat([bytes, Buffer.of(MIDDLE), bytes]),
  verify(stored) {
    const bytes = stored.subarray(0, stored.length >> 1);
    const isWhole = stored[bytes.length] === MIDDLE && bytes.equals(stored.subarray(bytes.length + 1));
    return bytes.length > 0 && isWhole ? bytes : undefined;
  },
};

export function readCache(path: string, check = CHECKSUM): Buffer | undefined {
  try {
    return check.verify(readFileSync(path));
  } catch {
    return undefined;
  }
}

export function writeCache(path: string, produce: () => Buffer, check = CHECKSUM): void {
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeAtomically(path, () => check.add(produce()));
  } catch {}
}
