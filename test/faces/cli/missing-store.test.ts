import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox';

test.each(['substates show', 'workspace list'])('%s tells a missing store from an empty one', (command) => {
  const box = sandbox();
  expect(box.ok(command.split(' ')).stderr).toContain('is missing');
  box.add();
  expect(box.ok(command.split(' ')).stderr).toBe('');
});

test('a directory with other files and no store is not "all clear"', () => {
  const box = sandbox();
  box.write('README.md', 'A project.');
  expect(box.json(['status', '--dir', box.project])).toMatchObject({ allClear: false, storeMissing: true });
  box.add({}, { env: { NEEDS_DIR: box.project } });
  expect(box.json(['status', '--dir', box.project]).needsYou).toBe(1);
});
