import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox';

test('completes commands, flags, their values, open ids and option keys', () => {
  const box = sandbox();
  const { id } = box.add({ title: 'Use \x1b[31mRedis?' });
  box.ok(['withdraw', box.add().id]);
  box.ok(['board', 'put', 'todo', 'x']);
  box.ok(['board', 'put', '$(touch pwned)', 'x']);
  const lines = (...words) =>
    box
      .ok(['complete', '--', ...words])
      .stdout.split('\n')
      .filter(Boolean);
  const next = (...words) => lines(...words).map((line) => line.split('\t')[0]);
  expect(next('w')).toEqual(['workspace', 'wait', 'withdraw']);
  expect(next('jo')).toEqual([]);
  expect(next('list', '--k')).toEqual(['--kind']);
  expect(next('list', '--kind', 'c')).toEqual(['choice', 'credential', 'constraint']);
  expect(next('add', '--diff', '')).toEqual([':files']);
  expect(lines('rule', '')).toEqual([`${id}\tUse \\x1b[31mRedis?`]);
  expect(lines('rule', '--note', 'hi', id.slice(-4), '')).toEqual(['y\tUse Redis', 'n\tUse Postgres']);
  expect(next('--dir', box.project, 'rule', '')).toEqual([]);
  expect(next('board', 'pop', '')).toEqual(['todo']);
  expect(next('workspace', 'mark', 'desk', 's')).toEqual(['stopped']);
});

test('an unknown shell gets the nearest', () => {
  expect(sandbox().run(['completion', 'zhs'])).toMatchObject({ status: 2, stderr: expect.stringContaining('"zsh"') });
});
