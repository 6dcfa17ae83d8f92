import { expect, test } from 'vitest';
import { keptMessage, redactedStart } from '../../../src/domain/sessions/message';
import { cut, rowOf, verbatimLines, visible, visibleJson, withDestinations } from '../../../src/domain/text/visible';
import { shownLines } from '../../../src/domain/words/diffs';
import { gistOf } from '../../../src/domain/words/sessions';

test('each character that Unicode calls a control, a format, a space or ignorable is escaped', () => {
  const invisible = /[\p{Cc}\p{Cf}\p{Cs}\p{Co}\p{Z}\p{DI}\u2800]/u;
  const missed = [];
  for (let point = 0; point <= 0x10ffff; point++) {
    const character = String.fromCodePoint(point);
    if (point !== 0x20 && invisible.test(character) && /[^ -~]/.test(visible(`a${character}b`))) missed.push(point);
  }
  expect(missed).toEqual([]);
});

test.each([
  ['echo ok\u00a0# x; touch ran', 'echo ok\\u00a0# x; touch ran'],
  ['echo ok \u0323# x', 'echo ok \\u0323# x'],
  ['a\u200db \u{e0041}', 'a\\u200db \\u{e0041}'],
  ['#\ufe0f ❤\ufe0f\ufe0f', '#\\ufe0f ❤\ufe0f\\ufe0f'],
])('shows %j', (text, shown) => {
  expect(visible(text)).toBe(shown);
  expect(JSON.parse(visibleJson(JSON.stringify(text)))).toBe(text);
});

test.each(['👩🏽‍💻 ❤️‍🔥 1️⃣ 🇯🇵', 'Привет, 日本語, हिन्दी, cafe\u0301 — “ok”'])('leaves %s as it is', (text) => {
  expect(visible(text)).toBe(text);
});

test("a command's line ends and tabs are spelt out", () => {
  expect(verbatimLines('echo a \\ \nb \\\r\n\tc\u00a0')).toEqual(['echo a \\·', 'b \\\\r', '→ c\\u00a0']);
});

test('every cut is marked', () => {
  expect([cut('abc', 3), cut('abcd', 3), cut('a😀b', 3)]).toEqual(['abc', 'ab…', 'a…']);
  expect(rowOf(`ls${' '.repeat(500)}-l\n\n\nrm -rf x\u00a0`)).toBe('ls -l ⏎ rm -rf x\\u00a0');
  expect(rowOf('x'.repeat(500))).toMatch(/^x{199}…$/);
  expect(redactedStart('x'.repeat(20), 5)).toBe('xxxx…');
});

test.each([
  ['Shall I merge?', 'Shall I merge?'],
  ['It drops the table.\nShall I merge?', '… Shall I merge?'],
  ['Shall I merge?\nIt drops the table.', 'Shall I merge? …'],
  ['Done.\n\nAll green.', '… All green.'],
])('the row of the message %j is %j', (message, gist) => {
  expect(gistOf({ message, wait: { type: 'turn', options: [] } })).toBe(gist);
});

test.each([
  ['https://github.com@evil.test/x', ' (leads to evil.test)'],
  ['https://\u0430pple.com', ' (leads to xn--pple-43d.com)'],
  ['http://0x7f.1/', ' (leads to 127.0.0.1)'],
  ['https://GitHub.com:8443/a@b', ''],
])('says where %s leads', (url, words) => {
  expect(withDestinations(`See ${url}.`)).toBe(`See ${url}${words}.`);
});

test.each(['x', 'é', '日', '😀'])(
  'a message of %s is whole up to 64 KiB, and past that keeps both its ends',
  (unit) => {
    const message = (bytes) => `WARNING ${unit.repeat((bytes - 16) / Buffer.byteLength(unit))} Go on ?`;
    expect(keptMessage(message(65_536))).toBe(message(65_536));
    for (const bytes of [65_548, 100_000, 1_000_000]) {
      const kept = keptMessage(message(bytes));
      expect(kept.replaceAll(unit, '')).toMatch(/^WARNING \n\n\[… cut: .* KiB .*…\]\n\n Go on \?$/);
      expect(Buffer.byteLength(kept)).toBeLessThanOrEqual(65_536);
      expect(Buffer.byteLength(kept)).toBeGreaterThan(65_000);
    }
  },
);

test.each([
  ['-\tmake\n+  make\n', ['→ make', '··make']],
  [' a\n+b \\\r\n', ['a', 'b \\\\r']],
  ['-a\r\n+a\n', ['a\\r', 'a']],
  ['-a\r\n+b\r\n', ['a', 'b', 'Each line ends in CRLF']],
])('the white space of the diff %j is in sight', (diff, lines) => {
  const shown = shownLines(`@@\n${diff}`).map(({ parts }) => parts.join(''));
  expect(shown.slice(1)).toEqual(lines);
});
