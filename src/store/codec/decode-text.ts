import { isUtf8 } from 'node:buffer';
import { NeedsError } from '../../domain/errors';

/** Text as editors and shells save it: UTF-8 with or without a byte-order mark, or UTF-16 with one. */
export function decodeText(bytes: Buffer): string {
  const isWhole = bytes.length % 2 === 0;
  if (isWhole && bytes[0] === 0xff && bytes[1] === 0xfe) return bytes.toString('utf16le', 2);
  if (isWhole && bytes[0] === 0xfe && bytes[1] === 0xff) return Buffer.from(bytes).swap16().toString('utf16le', 2);
  if (!isUtf8(bytes) || bytes.includes(0)) {
    throw new NeedsError('usage', 'is binary, or text in an unknown encoding', 'Save it as UTF-8 text.');
  }
  return bytes.toString('utf8', bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 3 : 0);
}
