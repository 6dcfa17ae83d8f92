import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox';

import { addEdit } from './asks';

test('a diff is applied only when chosen, and once', () => {
  const box = sandbox();
  const { id } = addEdit(box);
  expect(box.run(['apply', id]).status).toBe(3);
  box.ok(['rule', id, 'n']);
  expect(box.run(['apply', id]).status).toBe(3);
  box.ok(['rule', id, 'y', '--change']);
  expect(box.json(['show', id], { env: { NEEDS_HOST: 'other' } }).evidenceState).toBe('unverifiable');
  expect(box.ok(['wait', id]).stdout).toContain('applies its diff');
  expect(box.json(['apply', id]).evidenceState).toBe('applied');
  expect(box.json(['apply', id]).changed).toEqual([]);
  expect(box.read('pool.ts')).toBe('size = 20\n');
  expect(box.ok(['wait', id]).stdout).toContain('Its diff is applied.');
  box.write('pool.ts', 'size = 30\n');
  expect(box.ok(['wait', id]).stdout).toContain('Its diff no longer fits');
});
