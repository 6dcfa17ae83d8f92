import { expect, test } from 'vitest';
import { filesIn, sandbox } from '../../support/sandbox';

test('--dir wins on either side; a missing store is said, and a missing parent is a fault', () => {
  const box = sandbox();
  box.add();
  const dir = `${box.home}/other`;
  for (const args of [
    ['--dir', dir, 'list'],
    ['list', '--dir', dir],
  ])
    expect(box.json(args).storeMissing).toBe(true);
  expect(box.run(['list', '--dir', `${dir}/store`]).status).toBe(1);
});

test('the config names the store and host where the environment does not', () => {
  const box = sandbox({ env: { NEEDS_DIR: undefined, NEEDS_HOST: undefined } });
  box.configure({ dir: box.store, host: 'lab' });
  const { id, pane } = box.add();
  expect(pane.host).toBe('lab');
  expect(filesIn(box.store)).toHaveProperty([`needs/${id}.yaml`]);
});
