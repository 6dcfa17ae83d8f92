import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox';

test('only the asker acknowledges, and a new ruling is unseen', async () => {
  const box = sandbox();
  const { id } = box.add();
  const waiting = box.start(['wait', id, '--json'], { session: 's2' });
  box.ok(['rule', id, 'y']);
  expect((await waiting.done).json).toMatchObject({ status: 'ruled', seen: false });
  expect(box.run(['ack', id], { session: 's2' }).status).toBe(3);
  expect(box.json(['wait', id], { session: 's1' }).seen).toBe(true);
  expect(box.json(['rule', id, 'n', '--change']).seen).toBe(false);
  box.ok(['restamp', id], { session: 's2' });
  expect(box.json(['ack', id], { session: 's2' }).seen).toBe(true);
});

test('a time-out exits 5, and a withdrawal 6', () => {
  const box = sandbox();
  const { id } = box.add();
  expect(box.run(['wait', id, '--timeout', '1s']).status).toBe(5);
  box.ok(['withdraw', id]);
  expect([box.run(['wait', id]).status, box.run(['rule', id, 'y']).status]).toEqual([6, 3]);
});

test('a need with no session is asked by a caller with none, on its host and in its directory', () => {
  const box = sandbox();
  const { id } = box.add({}, { session: '' });
  box.ok(['rule', id, 'y']);
  expect(box.json(['list', '--unseen']).needs).toHaveLength(1);
  const callers = [{ session: 's1' }, { cwd: box.home }, { env: { NEEDS_HOST: 'other' } }, {}];
  expect(callers.map((caller) => box.run(['ack', id], caller).status)).toEqual([3, 3, 3, 0]);
});
