import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agentIn } from '../faces/hook/agent';
import * as e from '../faces/hook/events';
import { forge, rulingFiles } from '../support/proof';
import { releasedBuild } from '../support/release';
import { NEEDS, sandbox } from '../support/sandbox';

test('what the person said under 1.1 counts as before, and nothing that is written after the upgrade does', () => {
  const install = releasedBuild('1.1');
  const [desk, laptop] = [sandbox({ install }), sandbox({ install, host: 'laptop' })];
  mkdirSync(laptop.store);
  const [ruled, held, remote, open] = ['Ruled?', 'Held?', 'Remote?', 'Open?'].map((title) => desk.add({ title }));
  agentIn(desk, 's2').send(e.prompt(), e.stop(e.ASK));
  for (const act of [
    ['rule', ruled.id, 'n'],
    ['hold', held.id],
    ['comment', held.id, 'Why?'],
    ['away', 'on'],
    ['snooze', 's2', '--until', '2h'],
  ])
    desk.ok(act);
  laptop.ok(['tick']);
  desk.ok(['sync', laptop.store]);
  laptop.ok(['rule', remote.id, 'y']);
  desk.ok(['sync', laptop.store]);
  desk.ok(['trust', 'laptop', '--fingerprint', laptop.json(['trust']).fingerprint]);
  const look = () => [desk.json(['list', '--all']).needs, desk.json(['away']), desk.json(['status']).snoozed];
  const before = look();

  for (const box of [desk, laptop]) box.needs = NEEDS;
  expect(look()).toMatchObject(before);
  expect(agentIn(desk).send(e.prompt())).toMatch(/chose n[\s\S]*chose y|chose y[\s\S]*chose n/);
  for (const file of rulingFiles(desk, held.id)) rmSync(file);
  forge(desk, open);
  rmSync(join(desk.home, '.cache/needs/stores'), { recursive: true });
  expect(desk.json(['show', held.id])).toMatchObject({ held: true, askedBack: true });
  expect(desk.json(['show', open.id]).status).toBe('open');

  laptop.ok(['rule', open.id, 'n']);
  desk.ok(['sync', laptop.store]);
  expect(desk.json(['show', open.id]).ruling.key).toBe('n');
});
