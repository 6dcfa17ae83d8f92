import { chmodSync, cpSync, lchownSync, lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ruleOnNeed, withdrawNeed } from '../../src/app/needs/rule';
import { troublesOf } from '../faces/hook/agent';
import { permission } from '../faces/hook/events';
import { dropCopies } from '../support/proof';
import { preloading } from '../support/records';
import { filesIn, ROOT, sandbox } from '../support/sandbox';
import { scene, WRITES } from './writes';

const NOBODY = 65534;
const CALM = /all clear|No open needs|No defects|"allClear":\s*true/i;
const below = (folder) => [folder, ...readdirSync(folder, { recursive: true }).map((file) => join(folder, file))];

/** Gives a way to run commands as a user whom permissions stop. That user may not reach the checkout, hence the copy. */
function unprivileged(box) {
  for (const part of ['bin', 'dist']) cpSync(join(ROOT, part), join(box.home, 'copy', part), { recursive: true });
  if (process.getuid() === 0) for (const path of below(box.home)) lchownSync(path, NOBODY, NOBODY);
  const fixed = { script: join(box.home, 'copy/bin/needs.js'), env: { NODE_OPTIONS: preloading('unprivileged.cjs') } };
  return (args, options = {}) => box.start(args, { ...options, ...fixed }).done;
}

function restrict(paths, mask) {
  const modes = paths.map((path) => [path, lstatSync(path).mode]);
  for (const [path, mode] of modes) chmodSync(path, mode & mask);
  const restore = () => {
    for (const [path, mode] of modes) chmodSync(path, mode);
  };
  onTestFinished(restore);
  return restore;
}

test.each(Object.keys(WRITES))('%s on a read-only store says why it fails, and changes nothing', async (name) => {
  const box = sandbox({ ownCodeCache: true });
  const { args, ...options } = WRITES[name](scene(box));
  const needs = unprivileged(box);
  restrict(below(box.store), 0o555);
  const before = [filesIn(box.store), filesIn(box.project)];
  const { status, stdout, stderr } = await needs(args, options);
  const said = name === 'hook' ? troublesOf(box).join() : stderr;
  expect([status, stdout]).toEqual([name === 'hook' ? 0 : 1, '']);
  expect(said).toContain(`permission denied`);
  expect(said).toContain(box.store);
  expect([filesIn(box.store), filesIn(box.project)]).toEqual(before);
});

test('a read-only store is still read, and the asker still gets its ruling', async () => {
  const box = sandbox({ ownCodeCache: true });
  const { person, id, session } = scene(box);
  ruleOnNeed(person, id, { key: 'n' });
  const needs = unprivileged(box);
  restrict(below(box.store), 0o555);
  for (const args of [['list', '--all'], ['show', id], ['status'], ['check'], ['board', 'items'], ['events']]) {
    const expected = box.ok([...args, '--json']).stdout;
    expect(await needs([...args, '--json'])).toMatchObject({ status: 0, stdout: expected });
  }
  const { status, json, stderr } = await needs(['wait', id, '--json'], { session });
  expect([status, json.ruling.key, stderr]).toEqual([0, 'n', expect.stringContaining('could not be marked as seen')]);
});

test.each([
  ['the store', '', 0],
  ['store.json', 'store.json', 0],
  ['needs/', 'needs', 0],
  ['the files in needs/', 'needs', 0o644],
  ['rulings/', 'rulings', 0],
])('it is a fault, and never calm, where %s cannot be opened', async (_, path, mask) => {
  const box = sandbox({ ownCodeCache: true });
  const { person, id, session } = scene(box);
  ruleOnNeed(person, id, { key: 'n' });
  const needs = unprivileged(box);
  expect((await needs(['status', '--short'])).stdout).toMatch(CALM);
  restrict([join(box.store, path)], mask);
  for (const args of [['list'], ['status', '--short'], ['status', '--json'], ['defaults']]) {
    const { status, stdout, stderr } = await needs(args);
    expect([status, stdout + stderr]).toEqual([1, expect.stringContaining('permission denied')]);
    expect(stdout).not.toMatch(CALM);
  }
  const input = JSON.stringify({ session_id: session, ...permission() });
  expect(await needs(['hook', 'claude'], { input })).toMatchObject({ status: 0, stderr: '' });
});

test('a need that cannot be opened is named until it can, whatever the index holds', async () => {
  const box = sandbox({ ownCodeCache: true });
  const { person, id } = scene(box);
  const needs = unprivileged(box);
  await needs(['status']);
  const restore = restrict([join(box.store, `needs/${id}.yaml`)], 0);
  for (const args of [['list'], ['status'], ['status', '--short']]) {
    const { status, stdout, stderr } = await needs(args);
    expect([status, stdout + stderr]).toEqual([0, expect.stringMatching(/unreadable/i)]);
    expect(stdout).not.toMatch(CALM);
  }
  for (const args of [['check'], ['show', id], ['rule', id, 'y']]) expect((await needs(args)).status).toBe(1);
  restore();
  expect((await needs(['list', '--json'])).json).toMatchObject({ needs: [{ id }], unreadable: [] });
  withdrawNeed(person, id);
  expect(box.ok(['status']).stdout).toMatch(CALM);
});

test('no default is taken over a ruling that cannot be opened, and its need is not withdrawn', async () => {
  const box = sandbox({ ownCodeCache: true });
  const { person, id } = scene(box);
  ruleOnNeed(person, id, { key: 'n' });
  box.makeDue(id);
  dropCopies(box);
  const needs = unprivileged(box);
  restrict(below(join(box.store, 'rulings')).slice(1), 0);
  expect((await needs(['defaults', '--json'])).json).toMatchObject({
    taken: [],
    left: [{ id, reason: expect.stringContaining('cannot be read') }],
  });
  expect(await needs(['withdraw', id])).toMatchObject({ status: 1, stderr: expect.stringContaining('cannot be read') });
});
