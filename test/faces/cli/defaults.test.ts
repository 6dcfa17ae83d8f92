import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { NEEDS, sandbox } from '../../support/sandbox';

import { addEdit, OPTIONAL } from './asks';

test('cron takes a due default once, and the person can overrule it', () => {
  const box = sandbox();
  const { id } = box.add(OPTIONAL);
  box.makeDue(id);
  const cron = () =>
    spawnSync('env', ['-i', `HOME=${box.home}`, process.execPath, NEEDS, 'defaults', '--dir', box.store], {
      cwd: '/',
      encoding: 'utf8',
    });
  expect(cron().stdout).toContain(id);
  expect(cron()).toMatchObject({ status: 0, stdout: '', stderr: '' });
  expect(box.json(['show', id])).toMatchObject({ status: 'defaulted', ruling: { by: 'default' } });
  expect(box.json(['rule', id, 'n']).status).toBe('ruled');
});

test('a held or stale need takes no default; wait takes a due one', () => {
  const box = sandbox();
  const [held, stale, due] = [
    box.add(OPTIONAL).id,
    addEdit(box, OPTIONAL).id,
    box.add({ ...OPTIONAL, title: 'Due?' }).id,
  ];
  for (const id of [held, stale, due]) box.makeDue(id);
  box.ok(['hold', held]);
  box.write('pool.ts', 'other\n');
  expect(box.json(['wait', due]).status).toBe('defaulted');
  expect(box.json(['defaults']).taken).toEqual([]);
  expect(box.json(['show', stale])).toMatchObject({ status: 'open', overdue: true, evidenceState: 'stale' });
});

test('no default is taken for a withdrawn need, a broken level rule or files on another host', () => {
  const box = sandbox();
  const ids = [box.add(OPTIONAL).id, box.add({ ...OPTIONAL, title: 'Risky?' }).id, addEdit(box, OPTIONAL).id];
  for (const id of ids) box.makeDue(id);
  box.ok(['withdraw', ids[0]]);
  box.editRecord(`needs/${ids[1]}.yaml`, (need) => {
    need.reversible = false;
  });
  const { taken, left } = box.json(['defaults'], { env: { NEEDS_HOST: 'other' } });
  expect([taken.length, left.length]).toEqual([0, 2]);
});
