import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import YAML from 'yaml';
import { readSimpleYaml } from '../../src/store/codec/read-simple-yaml';
import { readAnyYaml, readYaml } from '../../src/store/codec/read-yaml';
import { writeYaml } from '../../src/store/codec/records';
import { awkwardRecord, awkwardText } from '../support/awkward-text';

const RUNS = { seed: 20270105, numRuns: 1500 };

describe('what we write', () => {
  test('any text reads back as it was, with our reader and with the yaml package as 1.1 and 1.2', () => {
    fc.assert(
      fc.property(awkwardRecord, (record) => {
        const text = writeYaml(record);
        expect(readYaml(text)).toEqual(record);
        expect(YAML.parse(text)).toEqual(record);
        expect(YAML.parse(text, { version: '1.1' })).toEqual(record);
      }),
      RUNS,
    );
  });

  test('is all read without the yaml package', () => {
    const record = fc.record({ a: awkwardText, list: fc.array(fc.record({ b: awkwardText, c: awkwardText })) });
    fc.assert(
      fc.property(record, (value) => {
        expect(readSimpleYaml(writeYaml(value))).toEqual(value);
      }),
      RUNS,
    );
  });

  test('keeps a diff as a readable block', () => {
    expect(writeYaml({ diff: '@@ -1,3 +1,3 @@\n a\n \n-b\n+c\n' })).toBe(
      'diff: |\n  @@ -1,3 +1,3 @@\n   a\n   \n  -b\n  +c\n',
    );
  });
});

describe('the quick reader', () => {
  const agrees = (text) => {
    const quick = readSimpleYaml(text);
    if (quick !== undefined) expect(quick).toEqual(readAnyYaml(text));
    return quick !== undefined;
  };

  test("agrees with the yaml package on that package's own output", () => {
    let read = 0;
    fc.assert(
      fc.property(awkwardRecord, fc.integer({ min: 20, max: 80 }), fc.boolean(), (record, lineWidth, indentSeq) => {
        read += Number(agrees(YAML.stringify(record, { lineWidth, indentSeq })));
      }),
      RUNS,
    );
    expect(read).toBeGreaterThan(50);
  });

  test('agrees with it, or gives up, on any jumble of YAML lines', () => {
    const head = fc.constantFrom('a:', 'b:', 'c: ', 'a: ', 'b: ', '- ', '- a: ', '-', '# c', '', '"k": ');
    const tail = fc.constantFrom(
      '',
      '',
      'x',
      'x y',
      '|',
      '|-',
      '"q"',
      '"q" ',
      '"q" # c',
      '1',
      '01',
      '[]',
      'x:',
      '\t',
      '~',
      ' ',
    );
    const line = fc.tuple(fc.constantFrom('', '', ' ', '  ', '  ', '    '), head, tail).map((parts) => parts.join(''));
    let read = 0;
    fc.assert(
      fc.property(fc.array(line, { minLength: 1, maxLength: 5 }), (lines) => {
        read += Number(agrees(`a:${lines.join('\n')}\n`)) + Number(agrees(`z: |\n${lines.join('\n')}\n`));
      }),
      { ...RUNS, numRuns: 30_000 },
    );
    expect(read).toBeGreaterThan(500);
  });
});

describe('limits', () => {
  const nested = (levels) => `${'{"a":'.repeat(levels)}1${'}'.repeat(levels)}`;

  test('32 levels are read, and 33 are refused by name', () => {
    expect(readYaml(nested(32))).toEqual(JSON.parse(nested(32)));
    expect(() => readYaml(nested(33))).toThrow('32 levels');
    expect(() => readYaml('['.repeat(4_000_000))).toThrow('32 levels');
    expect(() => readYaml('a: &a [*a]\n')).toThrow(/32 levels|alias/);
  });

  test('aliases may not multiply', () => {
    const rows = [...'bcdefgh'].map((name, at) => `${name}: &${name} [${Array(9).fill(`*${'abcdefg'[at]}`)}]`);
    expect(() => readYaml(`a: &a [x]\n${rows.join('\n')}\n`)).toThrow('alias');
  });

  test('a repeated key is named with its line', () => {
    expect(() => readYaml('a: 1\nb: 2\na: 3\n')).toThrow('repeats the key "a" at line 3');
  });
});
