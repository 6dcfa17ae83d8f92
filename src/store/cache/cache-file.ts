import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';

// The cache is disposable: a file that is missing, damaged or unwritable only costs time. Each is sealed, because
// damage that still parses would change an answer, and V8 crashes on damaged code.

export interface Seal {
  close(bytes: Buffer): Buffer;
  open(sealed: Buffer): Buffer | undefined;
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

const CHECKSUM: Seal = {
  close: (bytes) => Buffer.concat([bytes, Buffer.from(trailerOf(bytes))]),
  open(sealed) {
    const bytes = sealed.subarray(0, -TRAILER_BYTES);
    return sealed.toString('latin1', bytes.length) === trailerOf(bytes) ? bytes : undefined;
  },
};

/** A power cut can leave a file of zeros, whose halves are equal too. */
const MIDDLE = 0xa5;

/** The bytes twice over. Comparing them is native code, where a checksum would cost a hook 3 ms. */
export const TWICE: Seal = {
  close: (bytes) => Buffer.concat([bytes, Buffer.of(MIDDLE), bytes]),
  open(sealed) {
    const bytes = sealed.subarray(0, sealed.length >> 1);
    const isWhole = sealed[bytes.length] === MIDDLE && bytes.equals(sealed.subarray(bytes.length + 1));
    return bytes.length > 0 && isWhole ? bytes : undefined;
  },
};

export function readCache(path: string, seal = CHECKSUM): Buffer | undefined {
  try {
    return seal.open(readFileSync(path));
  } catch {
    return undefined;
  }
}

/** `produce` runs only once the folder is known to take a file, as it does not in an agent's sandbox. */
export function writeCache(path: string, produce: () => Buffer, seal = CHECKSUM): void {
  const temporary = `${path}.${process.pid}-${Math.random().toString(36).slice(2)}.tmp`;
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(temporary, '', { flag: 'wx' });
    try {
      writeFileSync(temporary, seal.close(produce()));
      renameSync(temporary, path);
    } catch {
      rmSync(temporary, { force: true });
    }
  } catch {}
}
