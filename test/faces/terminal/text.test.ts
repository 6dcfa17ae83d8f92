import fc from 'fast-check';
import { expect, test } from 'vitest';
import { visible, visibleLines } from '../../../src/domain/text/visible';
import { forTmux, padEnd, truncate, widthOf, wrap } from '../../../src/faces/terminal/text';

const FAMILY = '👨‍👩‍👧';

test.each([
  ['a\x1b[2Jb', 'a\\x1b[2Jb'],
  ['a\r\nb\tc', 'a\\r\\nb  c'],
  ['\0\x7f\x9b', '\\x00\\x7f\\x9b'],
  ['\u202e\u2066\u2028', '\\u202e\\u2066\\u2028'],
  [`${FAMILY} 日本`, `${FAMILY} 日本`],
])('shows %j', (text, shown) => {
  expect(visible(text)).toBe(shown);
});

test('keeps lines apart, and doubles # for tmux', () => {
  expect(visibleLines('a\r\nb\rc\n')).toEqual(['a', 'b\\rc', '']);
  expect(forTmux('#(date)\n')).toBe('##(date)\\n');
});

test.each([
  ['abc', 3],
  ['日本語', 6],
  ['ｱ', 1],
  [FAMILY, 2],
  ['🇯🇵🇫🇷', 4],
  ['❤️', 2],
  ['1️⃣', 2],
  ['👍🏽', 2],
  ['e\u0301', 1],
  ['\u1112\u1161\u11ab', 2],
  ['\x1b[1;31mab\x1b[0m', 2],
])('%j is %i wide', (text, width) => {
  expect(widthOf(text)).toBe(width);
});

test.each([
  ['abc', 3, 'abc'],
  ['abcd', 3, 'ab…'],
  ['日本語', 4, '日…'],
  [FAMILY.repeat(2), 3, `${FAMILY}…`],
  ['\x1b[31mabcd\x1b[0m', 3, '\x1b[31mab…\x1b[0m'],
  ['abc', 0, ''],
])('cuts %j to %i', (text, width, cut) => {
  expect(truncate(text, width)).toBe(cut);
});

test('pads by columns', () => {
  expect([padEnd('日', 3), padEnd('abc', 1)]).toEqual(['日 ', 'abc']);
});

test.each([
  ['one two three', 7, ['one two', 'three']],
  ['a abcdefg', 3, ['a', 'abc', 'def', 'g']],
  ['日本語。です', 6, ['日本', '語。で', 'す']],
  ['  a b\n\nc', 3, ['  a', 'b', '', 'c']],
  ['', 5, ['']],
])('wraps %j at %i', (text, width, lines) => {
  expect(wrap(text, width)).toEqual(lines);
});

test('nothing overflows, and wrapping loses nothing', () => {
  const unit = fc.constantFrom('a', 'word', ' ', '  ', '日', '。', FAMILY, '🇯🇵', 'e\u0301', '\x1b', '\n');
  const check = fc.property(
    fc.string({ unit, maxLength: 40, size: 'max' }),
    fc.integer({ min: 2, max: 20 }),
    (raw, width) => {
      const text = visible(raw);
      const lines = wrap(text, width);
      expect(widthOf(padEnd(truncate(text, width), width))).toBe(width);
      expect(Math.max(...lines.map(widthOf))).toBeLessThanOrEqual(width);
      expect(lines.join('').replaceAll(' ', '')).toBe(text.replaceAll(' ', ''));
    },
  );
  fc.assert(check, { seed: 1, numRuns: 500 });
});
