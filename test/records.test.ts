import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { KINDS } from '../schemas/names';
import { ROOT, sandbox } from './support/sandbox';

test('the example store is sound, and has every kind and status', () => {
  const box = sandbox();
  cpSync(join(ROOT, 'records'), box.store, { recursive: true });
  expect(box.ok(['check']).stdout).toContain('No defects');
  const { needs } = box.json(['list', '--all']);
  const all = (pick) => new Set(needs.map(pick));
  expect(all((need) => need.kind)).toEqual(new Set(KINDS));
  expect(all((need) => `${need.status}${need.held ? ', held' : ''}${need.seen ? ', seen' : ''}`)).toEqual(
    new Set(['open', 'open, held', 'ruled', 'ruled, seen', 'defaulted', 'withdrawn']),
  );
});

test('the example store has a set of sub-states and a board', () => {
  const box = sandbox();
  cpSync(join(ROOT, 'records'), box.store, { recursive: true });
  const { columns, board } = box.json(['status']);
  expect(columns.map(({ id, count }) => [id, count])).toEqual([
    ['decision', 3],
    ['act', 1],
  ]);
  expect(board.map(({ key, whose }) => [key, whose])).toEqual([
    ['goal', 'user'],
    ['progress', 'flow'],
    ['todo', 'both'],
  ]);
});
