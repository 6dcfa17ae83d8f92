import { cpSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { performCall } from '../../src/app/operations/table';
import { agentIn, contextOf } from '../faces/hook/agent';
import * as e from '../faces/hook/events';
import { addDivisible, linesWith } from '../support/parts';
import { forge, rulingFiles } from '../support/proof';
import { releasedBuild } from '../support/release';
import { anAsk, NEEDS, sandbox } from '../support/sandbox';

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

test('status names a peer that is still on 1.1, and is not all clear until that has upgraded', () => {
  const [desk, laptop] = [sandbox(), sandbox({ install: releasedBuild('1.1'), host: 'laptop' })];
  mkdirSync(laptop.store);
  const afterTick = () => {
    laptop.ok(['tick']);
    desk.ok(['sync']);
    return desk.json(['status']);
  };
  desk.configure({ peers: [laptop.store] });
  expect(afterTick()).toMatchObject({ allClear: false, blindSpots: [{ cause: 'host-version' }] });
  expect(desk.run(['status']).stdout).toContain('laptop runs needs 1.1 or earlier');
  expect(desk.run(['status', '--short']).stdout).toContain('another version');
  laptop.needs = NEEDS;
  expect(afterTick()).toMatchObject({ allClear: true, blindSpots: [] });
});

test('a part can be taken of a diff that 1.0 stored', () => {
  const box = sandbox({ install: releasedBuild() });
  const id = addDivisible(box);
  box.needs = NEEDS;
  box.ok(['rule', id, 'y', '--only', 'a.txt:2']);
  box.ok(['apply', id]);
  expect(box.read('a.txt')).toBe(linesWith([2]));
});

test('a diff that 1.0 let through is neither defaulted nor applied, until the person rules', () => {
  const box = sandbox({ install: releasedBuild() });
  box.write('main.tf', 'deletion_protection = true\n');
  box.write('draft.md', 'one\ntwo\n');
  const add = (file) => box.add({ kind: 'edit', default: 'y', decideBy: '2h', evidence: { files: [file] } }).id;
  const guarded = add({ path: 'main.tf', old: 'true', new: 'false' });
  const ids = [guarded, add({ path: 'draft.md', content: '' }), add({ path: 'draft.md', content: 'new\n' })];
  for (const id of ids) box.makeDue(id);
  const upgradedInTime = sandbox();
  cpSync(box.store, upgradedInTime.store, { recursive: true });
  expect(upgradedInTime.json(['defaults']).taken).toEqual([]);

  expect(box.json(['defaults']).taken).toHaveLength(3);
  box.needs = NEEDS;
  for (const id of ids) expect(box.run(['apply', id]).status).toBe(3);
  box.ok(['rule', guarded, 'y']);
  expect(box.json(['apply', guarded]).changed).toHaveLength(1);
});

test('a no that 1.0 stored counts against a new repeat, and against one that 1.0 filed', () => {
  const box = sandbox({ install: releasedBuild() });
  box.ok(['rule', box.add().id, 'n']);
  const again = anAsk({ default: 'y', decideBy: '2h' });
  const { id } = box.add(again);
  box.makeDue(id);
  box.needs = NEEDS;
  expect(box.run(['add', '--from', '-'], { session: 's2', input: JSON.stringify(again) }).status).toBe(3);
  box.run(['defaults']);
  expect(box.json(['show', id])).toMatchObject({ status: 'open', earlier: [{ ruling: { key: 'n' } }] });
});

test("a need that 1.0 stored goes by its folder's name as its project", () => {
  const box = sandbox({ install: releasedBuild() });
  box.write('shop/a.txt', '');
  const { id } = box.add({}, { cwd: join(box.project, 'shop') });
  box.needs = NEEDS;
  box.ok(['substates', 'set', '--preset']);
  box.ok(['substates', 'add', 'Shop', '--description', 'Ours', '--projects', 'shop']);
  expect(box.json(['list', '--project', 'shop']).needs).toMatchObject([{ id, subState: 'shop' }]);
});

test('a queue that was edited by entry comes whole through a sync by a host that is yet to be upgraded', () => {
  const [desk, laptop] = [sandbox(), sandbox({ install: releasedBuild('1.1'), host: 'laptop' })];
  mkdirSync(laptop.store);
  desk.ok(['board', 'put', 'todo', 'a\nb\nc']);
  laptop.ok(['sync', desk.store]);
  const { id } = desk.json(['status']).board[0].entries[1];
  const input = { action: 'change', board: 'main', key: 'todo', id, text: 'B' };
  performCall(contextOf(desk), { operation: 'board.entry', input });
  laptop.ok(['board', 'push', 'todo', 'd']);
  laptop.ok(['sync', desk.store]);
  for (const box of [desk, laptop]) expect(box.json(['board', 'get', 'todo']).value).toBe('a\nB\nc\nd');
});
