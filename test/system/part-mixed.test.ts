import { expect, test } from 'vitest';
import { addDivisible, linesWith } from '../support/parts';
import { releasedBuild } from '../support/release';
import { sandbox } from '../support/sandbox';

test('the released build applies none of a partly taken diff, and carries the ruling whole', () => {
  const old = sandbox({ install: releasedBuild() });
  const laptop = sandbox({ host: 'laptop' });
  const id = addDivisible(old);
  laptop.ok(['sync', old.store]);
  laptop.ok(['rule', id, 'y']);
  laptop.ok(['rule', id, 'y', '--only', 'a.txt:2', '--change']);
  old.ok(['sync', laptop.store]);
  expect(old.json(['show', id])).toMatchObject({ status: 'open', held: true, ruling: null });
  expect(old.run(['wait', id, '--timeout', '0'], { session: 's1' }).status).toBe(5);
  expect(old.run(['apply', id], { session: 's1' }).status).toBe(3);
  expect(old.read('a.txt')).toBe(linesWith());
  sandbox({ store: old.store }).ok(['apply', id]);
  expect(old.read('a.txt')).toBe(linesWith([2]));
});
