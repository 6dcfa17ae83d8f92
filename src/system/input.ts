import { closeSync, openSync, readSync } from 'node:fs';
import { errnoOf } from '../domain/errors';
import { pause } from './pause';

const CHUNK_BYTES = 64 * 1024;

function readChunk(descriptor: number): Buffer {
  const chunk = Buffer.allocUnsafeSlow(CHUNK_BYTES);
  for (;;) {
    try {
      const size = readSync(descriptor, chunk);
      return size === CHUNK_BYTES ? chunk : Buffer.from(chunk.subarray(0, size));
    } catch (error) {
      // The parent may have left the pipe non-blocking.
      if (errnoOf(error) !== 'EAGAIN') throw error;
      pause(2);
    }
  }
}

/**
 * Reads a file, or standard input for `-`. It gives nothing as soon as that proves longer than `most` bytes.
 * What was read is left in `chunks` either way.
 */
export function readAtMost(path: string, most: number, chunks: Buffer[] = []): Buffer | undefined {
  const descriptor = path === '-' ? 0 : openSync(path, 'r');
  try {
    for (let size = 0; size <= most; ) {
      const chunk = readChunk(descriptor);
      if (chunk.length === 0) return Buffer.concat(chunks);
      chunks.push(chunk);
      size += chunk.length;
    }
    return undefined;
  } finally {
    if (descriptor !== 0) closeSync(descriptor);
  }
}
