import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatDuration, parseDuration } from '../../../src/domain/text/duration';

test.each([
  ['500ms', 500],
  ['1.5s', 1500],
  ['0s', 0],
  ['1h30m', 5_400_000],
  [' 2 Hours ', 7_200_000],
  ['1 hour and 1 minute', 3_660_000],
  ['1w', 604_800_000],
])('%j is %i ms', (text, ms) => {
  expect(parseDuration(text)).toBe(ms);
});

test.each(['', '90', '-1s', 'h', '1h30', '2 months', '1e3s'])('%j is no duration', (text) => {
  expect(parseDuration(text)).toBeUndefined();
});

test.each([
  [-5, '0s'],
  [45_900, '45s'],
  [750_000, '12m'],
  [7_199_000, '1h 59m'],
  [259_200_000, '3d'],
  [90_000_000, '1d 1h'],
])('%i ms shows as %s', (ms, text) => {
  expect(formatDuration(ms)).toBe(text);
});

test('what is shown reads back, rounded down', () => {
  const check = fc.property(fc.integer({ min: 1000 }), (ms) => {
    expect(parseDuration(formatDuration(ms))).toBeLessThanOrEqual(ms);
    expect(parseDuration(formatDuration(ms))).toBeGreaterThan(ms / 2);
  });
  fc.assert(check, { seed: 1 });
});
