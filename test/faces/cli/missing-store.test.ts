import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox';

test.each(['substates show', 'workspace list'])('%s tells a missing store from an empty one', (command) => {
  const box = sandbox();
  expect(box.ok(command.split(' ')).stderr).toContain('is missing');
  box.add();
  expect(box.ok(command.split(' ')).stderr).toBe('');
});
