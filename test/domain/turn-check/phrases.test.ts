import fc from 'fast-check';
import { expect, test } from 'vitest';
import { phrases } from '../../../src/domain/turn-check/builtin/phrases';

test('matches whole words, clause starts and bounded gaps', () => {
  const matches = phrases(`
    ^run
    once ... done
  `);
  expect(['first\nrun it', 'once it is done'].map(matches)).toEqual([true, true]);
  expect(['a run', 'running', `once ${'very '.repeat(40)}done`].map(matches)).toEqual([false, false, false]);
});

test('skipping a phrasing by its words never changes the answer', () => {
  const { source } = fc.letrec((tie) => ({
    atom: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom('a', 'ab', 'ab?', 'b+', 'a*', ' ', '\\w', '[a|(]', '\\(', 'a{0,2}', '^', '$'),
      fc.tuple(tie('source'), fc.constantFrom('', '?', '{0,2}')).map(([inner, times]) => `(?:${inner})${times}`),
      fc.tuple(fc.constantFrom('!', '=', '<!'), tie('source')).map(([kind, inner]) => `(?${kind}${inner})`),
    ),
    branch: fc.array(tie('atom'), { minLength: 1, maxLength: 3 }).map((atoms) => atoms.join('')),
    source: fc.array(tie('branch'), { minLength: 1, maxLength: 2 }).map((branches) => branches.join('|')),
  }));
  const text = fc.string({ unit: fc.constantFrom('a', 'b', ' ', '\n', '('), maxLength: 6 });
  const check = fc.property(source, fc.array(text, { minLength: 10 }), (inner, texts) => {
    const lines = `(?:${inner})|${inner}a`;
    const plain = new RegExp(`\\b(?:${lines})\\b`, 'm');
    expect(texts.map(phrases(lines))).toEqual(texts.map((one) => plain.test(one)));
  });
  fc.assert(check, { seed: 1, numRuns: 300 });
});

test.each(['a(?:b|) c', `${'(?:'.repeat(9)}x|a${')'.repeat(9)} c`])(
  'the unusual phrasing %s still matches',
  (lines) => {
    expect(['a c', 'b c'].map(phrases(lines))).toEqual([true, false]);
  },
);
