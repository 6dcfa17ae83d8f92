import fc from 'fast-check';
import { expect, test } from 'vitest';
import { nearest } from '../../../src/domain/text/words';

const WORDS = ['add', 'ack', 'list', 'edit', 'rule', 'withdraw', 'wait', 'recommendation', 'irreversible', 'decideBy'];

test.each([
  ['lsit', 'list'],
  ['EDIT', 'edit'],
  ['with', 'withdraw'],
  ['rec', 'recommendation'],
  ['decide_by', 'decideBy'],
  ['irreversable', 'irreversible'],
  ['listing', 'list'],
])('%s means %s', (word, meant) => {
  expect(nearest(word, WORDS)).toBe(meant);
});

test('has no answer only without candidates', () => {
  expect(nearest('a', [])).toBeUndefined();
  expect(nearest('wait'.repeat(2 ** 20), WORDS)).toBe('wait');
  const check = fc.property(fc.string(), fc.array(fc.string(), { minLength: 1 }), (word, all) => {
    expect(all).toContain(nearest(word, all));
    expect(nearest(word, [...all, word])).toBe(word);
  });
  fc.assert(check, { seed: 1 });
});

test('a doubled letter that both words have is no edit', () => {
  expect(nearest('adds', ['addy', 'ads'])).toBe('addy');
});
