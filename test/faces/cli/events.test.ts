import { appendFileSync, existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { filesIn, sandbox, until } from '../../support/sandbox';
import { addEdit, OPTIONAL, tryAdd } from './asks';

const parsed = (text) =>
  text
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));

test("the log has this host's changes in order, and no diff or note", () => {
  const box = sandbox();
  box.ok(['rule', addEdit(box).id, 'y', '--note', 'private words']);
  box.ok(['withdraw', box.add().id]);
  box.makeDue(box.add({ ...OPTIONAL, title: 'Due?' }).id);
  box.ok(['defaults']);
  box.ok(['substates', 'set', '--preset']);
  box.ok(['board', 'put', 'k', 'private words']);
  box.ok(['board', 'put', 'k', 'v'], { env: { NEEDS_HOST: 'laptop' } });
  const { stdout } = box.ok(['events']);
  const ofNeeds = ['added', 'ruled', 'added', 'withdrawn', 'added', 'defaulted'].map((what) => `need.${what}`);
  expect(parsed(stdout).map(({ type }) => type)).toEqual([...ofNeeds, 'substates.changed', 'board.changed']);
  for (const { at } of parsed(stdout)) expect(new Date(at).toISOString()).toBe(at);
  expect(stdout).not.toMatch(/private words|size = /);
  expect(box.json(['events']).events).toEqual(parsed(stdout));
});

test('the log is bounded, and --follow tells each event once across rotations', async () => {
  const box = sandbox();
  box.ok(['board', 'put', 'first', 'v']);
  const follow = box.start(['events', '--follow']);
  await until(() => follow.stdout.includes('first'));
  const log = `${box.store}/events/desk/current.jsonl`;
  const filler = `${JSON.stringify({ type: 'board.changed', key: 'filler', pad: 'x'.repeat(1024 * 1024) })}\n`;
  for (const key of ['a', 'b', 'c']) {
    appendFileSync(log, filler);
    box.ok(['board', 'put', key, 'v']);
    await until(() => follow.stdout.includes(`"key":"${key}"`) && follow.stdout.endsWith('\n'));
  }
  const keys = parsed(follow.stdout).map(({ key }) => key);
  expect(keys.filter((key) => key !== 'filler')).toEqual(['first', 'a', 'b', 'c']);
  expect(Object.values(filesIn(`${box.store}/events`)).join('').length).toBeLessThan(2.1 * 1024 * 1024);
});

test.each([
  ['before:need.add', (box) => tryAdd(box, { title: 'Another?' })],
  ['before:need.rule', (box, id) => box.run(['rule', id, 'y', '--json'])],
  ['before:substates.change', (box) => box.run(['substates', 'set', '--preset', '--json'])],
])('%s refuses with its output, or lets the change through', (on, change) => {
  const box = sandbox();
  const { id } = box.add();
  const before = filesIn(box.store);
  box.configure({ hooks: [{ on, run: 'cat > ~/event; echo Out of hours; exit 1' }] });
  const { status, json } = change(box, id);
  expect([status, json.error.message]).toEqual([3, expect.stringContaining('Out of hours')]);
  expect(JSON.parse(box.read('../event')).type).toBe(on);
  expect(filesIn(box.store)).toEqual(before);
  box.configure({ hooks: [{ on, run: 'echo Fine' }] });
  expect(change(box, id).json.error).toBeUndefined();
});

test('a gate is not asked about an invalid change, and holds no lock', () => {
  const box = sandbox();
  box.configure({ hooks: [{ on: 'before:substates.change', run: 'needs board put asked yes' }] });
  expect(box.run(['substates', 'add', 'No description']).status).toBe(2);
  expect(box.ok(['board', 'get', 'asked']).stdout).toBe('');
  box.ok(['substates', 'set', '--preset']);
  expect(box.ok(['board', 'get', 'asked']).stdout).toBe('yes\n');
});

test('any other hook gets the event as data, and neither delays nor fails the command', async () => {
  const box = sandbox();
  const slow = 'while [ -d ~ ] && [ ! -e ~/go ]; do sleep 0.05; done; cat >> ~/heard';
  box.configure({
    hooks: [
      { on: 'need.*', run: 'no-such-program' },
      { on: 'need.*', run: slow },
    ],
  });
  box.ok(['board', 'put', 'k', 'v']);
  const { id } = box.add({ title: 'Keep $(touch ran) as it is?' });
  box.write('../go', '');
  await until(() => existsSync(`${box.home}/heard`) && box.read('../heard'));
  expect(parsed(box.read('../heard'))).toMatchObject([{ type: 'need.added', id }]);
  expect(existsSync(`${box.project}/ran`)).toBe(false);
});

test('a hook on a type that does not exist is an error in the config', () => {
  const box = sandbox();
  box.configure({ hooks: [{ on: 'before:need.ad', run: 'exit 1' }] });
  expect(box.run(['config'])).toMatchObject({ status: 2, stderr: expect.stringContaining('before:need.add') });
});
