import fc from 'fast-check';
import { expect, test } from 'vitest';
import { namesMoney, statesAmount } from '../../../src/domain/needs/money';

const AMOUNTS = [
  '$40',
  'US$0.50',
  '40 USD',
  'EUR 12',
  '€1.200,50',
  '12 €',
  '¥5000',
  '5000円',
  '３万円',
  '40 dollars a month',
  '2k USD',
  'ten euros',
];

test.each(AMOUNTS)('%s is money', (text) => {
  expect(namesMoney(`It costs ${text}.`)).toBe(true);
});

test.each(['$HOME', '40 requests', 'paid in USD', '3 European hosts', '2 $HOME folders', '5 centres'])(
  '%s is not',
  (text) => {
    expect(statesAmount(text)).toBe(false);
  },
);

test('an amount in a code span is stated, but raises nothing', () => {
  const words = fc.stringMatching(/^[a-z ]*$/);
  const check = fc.property(
    words,
    fc.constantFrom('$1', ...AMOUNTS),
    fc.constantFrom('`', '```'),
    (text, amount, ticks) => {
      const note = `${text} ${ticks}${amount}${ticks} ${text}`;
      return statesAmount(note) && !namesMoney(note);
    },
  );
  fc.assert(check, { seed: 1 });
});
