import { expect, test } from 'vitest';
import { choicesOf } from '../../../src/faces/tui/choices';
import { afterKey, mayAct, newGuard } from '../../../src/faces/tui/guard';

const keysFor = (keys, kind = 'choice') =>
  choicesOf({ kind, options: keys.map((key) => ({ key, label: key, consequence: key })) }).map(({ press }) => press);

test('an option keeps a free key of its own, and else gets a free digit', () => {
  expect(keysFor(['y', 'j', 'redis', '1', 'Q'])).toEqual(['y', '2', '3', '1', '4']);
  expect(keysFor([], 'credential')).toEqual(['d']);
  expect(keysFor(Array.from({ length: 12 }, (_, n) => `key${n}`)).join('')).toBe('1234567890ab');
});

test('a held key acts once, and a key pressed each second acts each time', () => {
  const acted = (times) => {
    let guard = newGuard(0);
    return times.filter((at) => {
      const key = { name: 'y', text: 'y', at, inBurst: false };
      guard = afterKey(guard, key);
      return mayAct(guard, key);
    });
  };
  expect(acted([1000, ...Array.from({ length: 100 }, (_, n) => 1500 + n * 30)])).toEqual([1000]);
  expect(acted([1000, 2000, 3000])).toEqual([1000, 2000, 3000]);
});
