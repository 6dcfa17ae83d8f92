import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox';

test('a defect is named by file and field, and exits 1', () => {
  const box = sandbox();
  const { id } = box.add();
  box.editRecord(`needs/${id}.yaml`, (need) => {
    need.evidence.note = '';
  });
  const { status, stdout } = box.run(['check']);
  expect(status).toBe(1);
  expect(stdout).toContain(`${id}.yaml: evidence.note`);
});
