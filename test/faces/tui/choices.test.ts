import { expect, test } from 'vitest';
import { choicesOf } from '../../../src/domain/inbox/actions/needs';

const keysFor = (keys, kind = 'choice') =>
  choicesOf({ kind, options: keys.map((key) => ({ key, label: key, consequence: key })) }).map(({ press }) => press);

test('an option keeps a free key of its own, and else gets a free digit', () => {
  expect(keysFor(['y', 'j', 'redis', '1', 'Q'])).toEqual(['y', '2', '3', '1', '5']);
  expect(keysFor(['d', 'k'])).toEqual(['d', '2']);
  expect(keysFor(['redis', '1'])).toEqual(['2', '1']);
  expect(keysFor([], 'credential')).toEqual(['d']);
  expect(keysFor(Array.from({ length: 12 }, (_, n) => `key${n}`)).join('')).toBe('1234567890ab');
});
