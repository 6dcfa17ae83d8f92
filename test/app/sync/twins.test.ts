import { expect, test } from 'vitest';
import { recordsIn } from '../../support/records';
import { sandbox } from '../../support/sandbox';

test('two lines moved to one key on two stores both survive, and dropping one leaves the other its name', () => {
  const [desk, laptop] = ['desk', 'laptop'].map((host) => sandbox({ host }));
  const lines = (box) => box.json(['board', 'items']).items.map(({ key, value }) => `${key}=${value}`);
  for (const key of ['a', 'b']) desk.ok(['board', 'put', key, key]);
  laptop.ok(['sync', desk.store]);
  desk.ok(['board', 'move', 'a', 'plan']);
  laptop.ok(['board', 'move', 'b', 'plan']);
  desk.ok(['sync', laptop.store]);
  for (const box of [desk, laptop]) expect(lines(box)).toEqual(['plan=a', 'plan (2)=b']);
  desk.ok(['board', 'drop', 'plan']);
  laptop.ok(['sync', desk.store]);
  expect(lines(laptop)).toEqual(['plan (2)=b']);
  expect(recordsIn(laptop.store)).toEqual(recordsIn(desk.store));
});
