import fc from 'fast-check';
import { expect, test } from 'vitest';
import { namesFrom, namesHolding } from '../../src/store/cache/names';

test('a listing is searched as its names would be', () => {
  const name = fc.stringMatching(/^[ab-]{1,5}$/);
  fc.assert(
    fc.property(fc.uniqueArray(name), name, (names, text) => {
      const listing = names.sort().join('/');
      expect(namesFrom(listing, text)).toEqual(names.filter((each) => each.startsWith(text)));
      expect(namesHolding(listing, text)).toEqual(names.filter((each) => each.includes(text)));
    }),
    { seed: 1, numRuns: 1000 },
  );
});
