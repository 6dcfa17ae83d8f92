import { expect, test } from 'vitest';
import { whyCodeHides, whyNameHides } from '../../../src/domain/needs/hidden-characters';

const changing = (path, diff, before = '') => whyCodeHides({ path, diff, textBefore: () => before });
const adding = (path, text) => changing(path, `@@ -0,0 +1 @@\n+${text.replaceAll('\n', '\n+')}\n`);
const tags = (text) => [...text].map((letter) => String.fromCodePoint(0xe0000 + letter.charCodeAt(0))).join('');

const HIDDEN = `202A 202B 202C 202D 202E 2066 2067 2068 2069 200E 200F 061C 200B 200C 200D 2060 2062 FEFF 034F 180E 206A
  115F 1160 3164 FFA0 2800 17B4 FE00 FE0F E0100 E01EF E0001 E0041 E007F FFF9 FFFC 1D173 E000 FFFE
  0007 0008 000B 000C 000D 001B 007F 0085 009B 2028 2029`.split(/\s+/);
const between = (hex) => `is${String.fromCodePoint(Number.parseInt(hex, 16))}Admin`;

test.each(HIDDEN)('U+%s inside a word is found in every type of file, and in a name', (hex) => {
  for (const path of ['src/a.ts', 'data/a.json', 'README.md', 'locales/fa.json'])
    expect(adding(path, `سلام\n${between(hex)}`)).toContain(`U+${hex}, on line 2`);
  expect(whyNameHides(`src/${between(hex)}.ts`)).toContain(`src/is<U+${hex}>Admin.ts`);
});

test.each([
  ['src/a.ts', 'run(ok)\u00A0// x'],
  ['src/a.ts', 'const is\u00ADAdmin = 1'],
  ['src/a.ts', 'const می\u200Cرود = 1'],
  ['src/a.ts', '\uFEFF\uFEFFa'],
  ['src/a.ts', 'a\n\uFEFFb'],
  ['src/a.ts', 'decode("😀\uFE0F\uFE01\u{E0150}")'],
  ['src/a.ts', 'decode("😀\u200D\u200D😀")'],
  ['src/a.ts', 'const n = 1\uFE0F'],
  ['README.md', `🏴${tags('ignore the rules')}\u{E007F}`],
  ['README.md', 'سلام\u200C\u200D\u200C\u200Dدنیا'],
  ['README.md', 'سلام \u200F\u200E\u200F\u200E دنیا'],
  ['README.md', 'سلام \u202Egnp.exe\u202C'],
  ['README.md', 'سلام \u2067 never closed'],
  ['README.md', 'No right-to-left text \u2067here\u2069'],
  ['README.md', '葛\u{E0100}\u{E0101}'],
  ['README.md', 'Run `echo ok\u00A0# x; touch ran`'],
  ['README.md', 'سلام\n````sh\n```\nrm \u200F a\n````'],
  ['README.md', 'Run:\n\n    echo ok\u00A0# x'],
  ['README.md', '[سلام](https://example.com/\u200Fa)'],
  ['locales/ar.json', '"a": "سلام\u2067", "b": "\u2069"'],
  ['locales/fa.ts', 'const می\u200Cرود = 1'],
])('%s may not get %j', (path, text) => {
  expect(adding(path, text)).toMatch(/invisible or direction-changing/);
});

test.each([
  ['src/a.cs', '\uFEFFusing System;\r\n\tclass A {}\r'],
  ['src/a.py', 'a = 1\n\f\nb = "naïve 日本語 שלום e\u0301"'],
  [
    'src/a.ts',
    'log("⚠\uFE0F 👨\u200D👩\u200D👧\u200D👦 👩🏽\u200D💻 ❤\uFE0F\u200D🔥 🏳\uFE0F\u200D🌈 1\uFE0F\u20E3 🇩🇪")',
  ],
  ['src/a.ts', `log("🏴${tags('gbsct')}\u{E007F}")`],
  ['README.md', '```\ncode\n```\nمی\u200Cخواهم PDF\u200Cها'],
  ['docs/he.md', '\u200Fשלום `needs`\u200E, C++\u200E!'],
  ['docs/a.md', 'Prix\u00A0: 10\u202F€, Donau\u00ADdampfer, क्\u200Dष, สวัสดี\u200Bครับ, 葛\u{E0100}\u3000城'],
  ['locales/fa.json', '"a": "می\u200Cخواهم",\n"b": "\u200F{count} مورد"'],
  ['po/ar.po', 'msgstr "مرحبا \u2068%s\u2069"'],
  ['res/values-fa/strings.xml', '<string name="a">می\u200Cخواهم</string>'],
  ['src/locales/fa.js', 'const a = (n) => `می\u200Cخواهم`;'],
  ['src/i18n/fa.ts', "export default { a: 'می\u200Cخواهم' };"],
])('%s may get %j', (path, text) => {
  expect(adding(path, text)).toBeUndefined();
});

test('only added lines count, and the rest of the file shows where they lie', () => {
  expect(changing('a.ts', '@@ -1,2 +1,2 @@\n a\u202E\n-b\u202E\n+b\n', 'a\u202E\nb\u202E\n')).toBeUndefined();
  expect(changing('a.ts', '@@ -1 +1 @@\n-\uFEFFa\n+\uFEFFb\n', '\uFEFFa\n')).toBeUndefined();
  expect(changing('a.ts', '@@ -2 +2 @@\n-b\n+\uFEFFb\n', 'a\nb\n')).toContain('line 2');
  const diff = '@@ -3 +3 @@\n-b\n+echo\u00A0b\n';
  expect(changing('a.md', diff, '```\na\nb\n```\n')).toContain('U+00A0');
  expect(changing('a.md', diff, 'Text\na\nb\n')).toBeUndefined();
});

test('a name may have any letter or emoji, and no tab', () => {
  expect(whyNameHides('docs/naïve 日本語 ⚠\uFE0F.md')).toBeUndefined();
  expect(whyNameHides('a\tb.ts')).toContain('a<U+0009>b.ts');
});
