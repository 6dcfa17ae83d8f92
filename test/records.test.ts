import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { KINDS } from '../schemas/need';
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
