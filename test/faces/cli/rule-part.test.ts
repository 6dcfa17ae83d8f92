import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { addDivisible, commit, linesWith } from '../../support/parts';
import { paired } from '../../support/proof';
import { anAsk, sandbox } from '../../support/sandbox';
import { serveIn } from '../../support/web';

const agent = { session: 's1' };

test.each(['\n', '\r\n'])('only the part is applied, told and reverted, with %j line endings', (ending) => {
  const box = sandbox();
  const id = addDivisible(box, {}, ending);
  expect(box.ok(['show', id]).stdout).toMatch(/@@ {2}hunk 1[\s\S]*@@ {2}hunk 3/);
  box.ok(['rule', id, 'y', '--only', 'a.txt:3', '--only', './a.txt:2']);
  const [a, b] = ['a.txt', 'b.txt'].map((name) => join(box.project, name));
  expect(box.json(['wait', id], agent)).toMatchObject({
    status: 'ruled',
    evidenceState: 'fresh',
    ruling: { key: 'y', only: [{ path: a, hunks: [2, 3] }], left: [{ path: a, hunks: [1] }, { path: b }] },
  });
  expect(box.ok(['wait', id], agent).stdout).toContain('taking a.txt (hunks 2, 3) and leaving a.txt (hunk 1), b.txt');
  expect(box.json(['apply', id], agent)).toMatchObject({ changed: [a], evidenceState: 'applied' });
  expect([box.read('a.txt'), existsSync(b)]).toEqual([linesWith([2, 3], ending), false]);
  expect(box.json(['apply', id], agent).changed).toEqual([]);
  expect(box.json(['revert', id], agent).evidenceState).toBe('fresh');
  expect(box.read('a.txt')).toBe(linesWith([], ending));
});

test('a ruling changes between a part and the whole, and the files follow', () => {
  const box = sandbox();
  const id = addDivisible(box);
  const change = (...args) => box.json(['rule', id, ...args, '--change']);
  change('y', '--only', 'a.txt:1');
  box.ok(['apply', id]);
  expect(box.ok(['rule', id, 'y', '--only', 'a.txt:1']).stdout).toContain('the ruling already');
  expect(box.run(['rule', id, 'y']).status).toBe(3);
  expect(change('y')).toMatchObject({ evidenceState: 'partly-applied', appliedAt: null });
  box.ok(['apply', id]);
  expect([box.read('a.txt'), box.read('b.txt')]).toEqual([linesWith([1, 2, 3]), 'new\n']);
  expect(change('y', '--only', 'a.txt:2').leftInFiles).toBe(true);
  expect(box.json(['show', id], { env: { NEEDS_HOST: 'laptop' } }).leftInFiles).toBe(true);
  expect(box.run(['apply', id]).status).toBe(3);
  box.ok(['revert', id]);
  expect(box.json(['apply', id]).leftInFiles).toBeUndefined();
  expect([box.read('a.txt'), existsSync(join(box.project, 'b.txt'))]).toEqual([linesWith([2]), false]);
  expect(change('n').evidenceState).toBe('partly-applied');
  box.ok(['revert', id]);
  expect(box.read('a.txt')).toBe(linesWith());
});

test('an edit to what was left does not make the part stale, and one to the part does', () => {
  const box = sandbox();
  const id = addDivisible(box);
  box.ok(['rule', id, 'y', '--only', 'a.txt:2']);
  const reworked = (text) => text.replace('line 5\n', 'by\nhand\nnow\n');
  box.write('a.txt', reworked(linesWith()));
  box.write('b.txt', 'other\n');
  expect(box.json(['apply', id]).evidenceState).toBe('applied');
  expect(box.read('a.txt')).toBe(reworked(linesWith([2])));
  box.ok(['revert', id]);
  expect([box.read('a.txt'), box.read('b.txt')]).toEqual([reworked(linesWith()), 'other\n']);
  box.write('a.txt', linesWith().replace('line 25', 'gone'));
  expect(box.run(['apply', id]).stderr).toContain('stale');
});

test('a pick that names nothing in the diff is refused, and picking all is the whole', () => {
  const box = sandbox();
  const id = addDivisible(box);
  for (const [key, only, said] of [
    ['y', 'c.txt', 'not a file'],
    ['y', 'a.txt:0', 'no hunk 0'],
    ['y', 'b.txt:2', 'whole or not at all'],
    ['n', 'a.txt', 'the option that applies the diff'],
  ])
    expect(box.run(['rule', id, key, '--only', only])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(said),
    });
  expect(box.run(['rule', id, 'y', '--only', 'a.txt'], { session: 's2' }).stderr).toContain('Only the person');
  expect(box.json(['rule', id, 'y', '--only', 'a.txt', '--only', 'b.txt:1']).ruling).not.toHaveProperty('only');
});

test('a part and the whole on two hosts are a dispute', () => {
  const [desk, laptop] = paired(sandbox(), sandbox({ host: 'laptop' }));
  const id = addDivisible(desk);
  laptop.ok(['sync', desk.store]);
  desk.ok(['rule', id, 'y', '--only', 'a.txt:1']);
  laptop.ok(['rule', id, 'y']);
  laptop.run(['sync', desk.store]);
  expect(desk.json(['show', id])).toMatchObject({ status: 'open', disputed: true });
  expect(desk.run(['apply', id]).status).toBe(3);
});

test('a part is no precedent for the whole', () => {
  const box = sandbox();
  commit(box, 'a.md', linesWith());
  const ask = { kind: 'edit', evidence: { files: [{ path: 'a.md', content: linesWith([1, 2]) }] } };
  const { id } = box.add(ask);
  const input = JSON.stringify(anAsk({ ...ask, default: 'y', decideBy: '2h' }));
  const askAgain = () => box.run(['add', '--from', '-', '--dry-run'], { ...agent, input });
  box.ok(['rule', id, 'y']);
  expect(askAgain().status).toBe(0);
  box.ok(['rule', id, 'y', '--only', 'a.md:1', '--change']);
  expect(askAgain()).toMatchObject({ status: 3, stderr: expect.stringContaining('in part') });
});

test('--recommended rules several, and names each that it leaves out', () => {
  const box = sandbox();
  const plain = [box.add().id, box.add({ title: 'Page by cursor?', recommendation: 'n' }).id];
  const spend = box.add({ kind: 'spend', title: 'Rent a runner?', evidence: { note: '60 USD a month.' } }).id;
  const stale = addDivisible(box);
  box.write('a.txt', 'other\n');
  const { status, json } = box.run(['rule', '--recommended', spend, ...plain, plain[0], stale, 'zzzz', '--json']);
  expect(status).toBe(3);
  expect(json.ruled.map(({ ruling }) => ruling.key)).toEqual(['y', 'n']);
  expect(json.leftOut).toMatchObject([
    { id: spend, reason: 'it is about money' },
    { id: stale, reason: 'its diff is stale' },
    { id: 'zzzz' },
  ]);
  expect(box.json(['list']).needs).toHaveLength(2);
  expect(box.run(['rule', spend, 'y', 'extra']).status).toBe(2);
});

test('the routes take a part, and many needs by their digests', async () => {
  const box = sandbox();
  const [kept, changed] = [box.add(), box.add({ title: 'Page by cursor?' })];
  const id = addDivisible(box);
  const { call } = await serveIn(box);
  const part = await call(`/v1/needs/${id}/rule`, {
    body: { key: 'y', only: ['b.txt', { path: 'a.txt', hunks: [1] }] },
  });
  expect(part.json.ruling.left).toMatchObject([{ hunks: [2, 3] }]);
  const many = (needs) => call('/v1/needs/rule-recommended', { body: { needs } });
  expect((await many([{ id: kept.id }])).status).toBe(400);
  box.editRecord(`needs/${changed.id}.yaml`, (need) => Object.assign(need, { why: 'Another reason.' }));
  expect((await many([kept, changed].map(({ id, digest }) => ({ id, digest })))).json).toMatchObject({
    ruled: [{ id: kept.id }],
    leftOut: [{ id: changed.id, reason: 'it has changed since it was shown' }],
  });
});
