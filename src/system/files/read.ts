import { closeSync, openSync, readFileSync, readSync } from 'node:fs';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { errnoOf, NeedsError, orNothing } from '../../domain/errors';
import { pause } from '../sleep';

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

/** Text as editors and shells save it: UTF-8 with or without a byte-order mark, or UTF-16 with one. */
export function decodeText(bytes: Uint8Array): string {
  const text = orNothing(() => new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes));
  // UTF-32 and many binary files decode without an error, but to NULs, which no text contains.
  if (text !== undefined && !text.includes('\0')) return text;
  throw new NeedsError('usage', 'is binary, or text in an unknown encoding', 'Save it as UTF-8 text.');
}

/** UTF-8 from another program, where one bad byte must not cost the whole text: it becomes U+FFFD. */
export function decodeOutput(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes);
}

/** Nothing where the file is missing or is not JSON. The value is not checked. */
export function readJsonFile<T = unknown>(path: string): T | undefined {
  return orNothing<T>(() => JSON.parse(readFileSync(path, 'utf8')));
}
