import fc from 'fast-check';
import { expect, test } from 'vitest';
import { namesChanged } from '../../src/store/cache/changed-names';

test('gives exactly the names that are in only one listing, wherever they lie', () => {
  const all = Array.from(
    { length: 600 },
    (_, number) => `${String(number).padStart(4, '0')}${'x'.repeat(number % 23)}.yaml`,
  );
  const few = fc.uniqueArray(fc.constantFrom(...all), { maxLength: 3 });
  const without = (left) => all.filter((name) => !left.includes(name)).join('/');
  fc.assert(
    fc.property(few, few, (a, b) => {
      const expected = all.filter((name) => a.includes(name) !== b.includes(name));
      expect(namesChanged(without(a), without(b)).sort()).toEqual(expected);
    }),
    { seed: 7, numRuns: 500 },
  );
  expect([namesChanged('', 'a/b'), namesChanged('a', '')]).toEqual([['a', 'b'], ['a']]);
});
