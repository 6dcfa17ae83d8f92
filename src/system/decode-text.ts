import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { NeedsError, orNothing } from '../domain/errors';

/** Text as editors and shells save it: UTF-8 with or without a byte-order mark, or UTF-16 with one. */
export function decodeText(bytes: Uint8Array): string {
  const text = orNothing(() => new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal: true }).decode(bytes));
  // UTF-32 and many binary files decode without an error, but to NULs, which no text holds.
  if (text !== undefined && !text.includes('\0')) return text;
  throw new NeedsError('usage', 'is binary, or text in an unknown encoding', 'Save it as UTF-8 text.');
}

/** UTF-8 from another program, where one bad byte must not cost the whole text: it becomes U+FFFD. */
export function decodeOutput(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes);
}
