import { chmodSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox';
import { addEdit } from './asks';

const AWAY = { env: { NEEDS_HOST: 'other' } };

test('the person is told on any host that an overruled diff is in the files, until it is reverted', () => {
  const box = sandbox();
  const { id } = addEdit(box);
  const before = box.read('pool.ts');
  expect(box.run(['revert', id]).status).toBe(3);
  expect(box.ok(['rule', id, 'y']).stderr).toBe('');
  expect(box.json(['apply', id]).appliedAt).toMatch(/^\d{4}-/);
  expect(box.ok(['hold', id], AWAY).stderr).toMatch(/still in the files on .*needs revert/);
  expect(box.ok(['rule', id, 'n', '--change']).stderr).toContain(`needs revert ${id}`);
  expect(box.ok(['show', id], AWAY).stdout).toContain('still in the files');
  expect(box.run(['revert', id], AWAY).status).toBe(3);
  expect(box.json(['revert', id])).toMatchObject({
    evidenceState: 'fresh',
    appliedAt: null,
    changed: [expect.stringMatching(/pool/)],
  });
  expect(box.read('pool.ts')).toBe(before);
  expect(box.json(['revert', id]).changed).toEqual([]);
  expect(box.ok(['show', id], AWAY).stdout).not.toContain('in the files');
});

test('running the command again mends a record that a kill left behind the files', () => {
  const box = sandbox();
  const { id } = addEdit(box);
  const before = box.read('pool.ts');
  box.ok(['rule', id, 'y']);
  box.ok(['apply', id]);
  rmSync(join(box.store, 'applied'), { recursive: true });
  expect(box.json(['apply', id])).toMatchObject({ changed: [], appliedAt: expect.any(String) });
  box.write('pool.ts', before);
  expect(box.json(['revert', id])).toMatchObject({ changed: [], appliedAt: null });
});

test('sync carries the record, and the record gives a deleted file its mode back', () => {
  const box = sandbox();
  box.write('key.txt', 'k\n');
  box.write('change.diff', '--- a/key.txt\n+++ /dev/null\n@@ -1 +0,0 @@\n-k\n');
  const options = ['--option', 'y|Delete|It goes', '--option', 'n|Keep|It stays', '--recommend', 'y'];
  const ask = ['--kind', 'edit', '--title', 'Delete it?', '--why', 'Unused.', '--note', 'The key is lost.', ...options];
  const { id, evidence } = box.json(['add', ...ask, '--diff', 'change.diff']);
  chmodSync(evidence.files[0].path, 0o600);
  box.ok(['rule', id, 'y']);
  const { appliedAt } = box.json(['apply', id]);
  const peer = join(box.home, 'peer');
  box.write(join(peer, '.keep'), '');
  box.ok(['sync', peer]);
  expect(box.json(['show', id, '--dir', peer], AWAY)).toMatchObject({ evidenceState: 'unverifiable', appliedAt });
  expect(box.ok(['revert', id]).stderr).toContain('still chooses the diff');
  expect(statSync(evidence.files[0].path).mode & 0o777).toBe(0o600);
});
