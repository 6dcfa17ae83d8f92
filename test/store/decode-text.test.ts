import { expect, test } from 'vitest';
import { decodeText } from '../../src/system/files/read';
import { sandbox } from '../support/sandbox';

const TEXT = 'title: café 😀 \ufffd\n';
const utf32 = (text) => Buffer.from(Uint32Array.from([...text], (letter) => letter.codePointAt(0)).buffer);

test.each([
  ['UTF-8', Buffer.from(TEXT)],
  ['UTF-8 with a mark', Buffer.from(`\ufeff${TEXT}`)],
  ['UTF-16LE', Buffer.from(`\ufeff${TEXT}`, 'utf16le')],
  ['UTF-16BE', Buffer.from(`\ufeff${TEXT}`, 'utf16le').swap16()],
])('%s is read', (_, bytes) => {
  expect(decodeText(bytes)).toBe(TEXT);
});

test.each([
  ['UTF-32LE', utf32('a: b')],
  ['UTF-32BE', utf32('a: b').swap32()],
  ['UTF-32LE with a mark', utf32('\ufeffa: b')],
  ['UTF-32BE with a mark', utf32('\ufeffa: b').swap32()],
  ['UTF-16 without a mark', Buffer.from('a: b', 'utf16le')],
  ['UTF-16 cut short', Buffer.from('\ufeffa: b', 'utf16le').subarray(0, -1)],
  ['Latin-1', Buffer.from('café', 'latin1')],
  ['binary', Buffer.from([0x89, 0x50, 0, 1])],
])('%s is refused', (_, bytes) => {
  expect(() => decodeText(bytes)).toThrow('is binary, or text in an unknown encoding');
});

test('a UTF-32 file is refused as not text, and not as empty', () => {
  const { status, stderr } = sandbox().run(['add', '--from', '-'], { input: utf32('\ufeffkind: choice\n') });
  expect([status, stderr]).toEqual([2, expect.stringContaining('unknown encoding')]);
});
