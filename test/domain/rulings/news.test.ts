import { expect, test } from 'vitest';
import { newsName } from '../../../src/domain/rulings/news';
import { digestOf } from '../../../src/domain/rulings/state';
import { anAsk } from '../../support/sandbox';

const need = anAsk({ evidence: { files: [], note: '' }, withdrawnAt: '', seenAt: '' });
const said = (id, minute, act) => ({
  id,
  at: `2027-01-05T09:0${minute}:00Z`,
  by: 'person',
  note: '',
  digest: digestOf(need),
  inSight: [],
  ...act,
});

test.each([
  ['a hold adds nothing to the news of it', { kind: 'hold' }, 'withdrawal'],
  ['an answer is told with it', { kind: 'answer', key: 'y' }, 'first+withdrawal'],
])('before the person withdraws a need, %s', (_, act, name) => {
  const rulings = [said('first', 1, act), said('withdrawal', 2, { kind: 'withdrawal' })];
  expect(newsName({ need, rulings, unreadableRulings: [] }, 0)).toBe(name);
  expect(newsName({ need: { ...need, seenRuling: name }, rulings, unreadableRulings: [] }, 0)).toBeUndefined();
});
