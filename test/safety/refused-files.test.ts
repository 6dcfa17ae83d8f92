import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { request, session } from '../dialogs/waiting';
import * as e from '../faces/hook/events';
import { minutesLater } from '../support/clock';
import { forge, paired, rulingFiles, trust } from '../support/proof';
import { anAsk, sandbox } from '../support/sandbox';

const ASKER = { session: 's1' };
const OPTIONAL = { default: 'y', decideBy: '1h' };
const change = (text = '500', path = 'pool.ts') => ({
  kind: 'edit',
  evidence: { files: [{ path, old: '10', new: text }] },
});

function project(box = sandbox()) {
  for (const path of ['pool.ts', 'other.ts', 'lib/pool.ts']) box.write(path, 'pool = 10\n');
  const again = (ask = {}, options = {}) =>
    box.run(['add', '--from', '-'], {
      ...ASKER,
      ...options,
      input: JSON.stringify(anAsk({ title: 'Tune the database?', ...OPTIONAL, ...change('500;'), ...ask })),
    });
  return { box, again };
}

const WORDS = {
  no: (id) => ['rule', id, 'n'],
  hold: (id) => ['hold', id],
  comment: (id) => ['comment', id, 'Why?'],
  'free text': (id) => ['rule', id, '--note', 'Not like this.'],
  withdrawal: (id) => ['withdraw', id],
};

test.each(Object.keys(WORDS))('after a %s, no default changes that file', (word) => {
  const { box, again } = project();
  const filedBefore = again({ title: 'Filed before?' }).stdout.trim();
  const { id } = box.add(change());
  box.ok(WORDS[word](id));
  expect(again()).toMatchObject({ status: 3, stderr: expect.stringContaining(id) });
  box.makeDue(filedBefore);
  expect(box.json(['defaults'])).toMatchObject({ taken: [], left: [{ reason: expect.stringContaining('pool.ts') }] });
  expect([again({ default: 'n' }), again(change('7', 'lib/pool.ts')), again(change('7', 'other.ts'))]).toMatchObject(
    Array(3).fill({ status: 0 }),
  );
});

test('it lasts 30 days, or until they approve a change to the file', () => {
  const { box, again } = project();
  box.ok(['rule', box.add(change()).id, 'n']);
  expect([29, 31].map((days) => again({ title: `After ${days}?` }, minutesLater(days * 24 * 60)).status)).toEqual([
    3, 0,
  ]);
  const next = box.add({ title: 'Try 20?', ...change('20') });
  forge(box, next);
  expect(again().status).toBe(3);
  box.ok(['rule', next.id, 'y']);
  expect(again().status).toBe(0);
});

test('a hold covers the files of the ask before and after an amendment', () => {
  const { box, again } = project();
  const { id } = box.add(change());
  box.ok(['hold', id]);
  box.ok(['amend', id, '--from', '-'], { ...ASKER, input: JSON.stringify(change('9', 'other.ts')) });
  expect([again(), again(change('8', 'other.ts'))]).toMatchObject([{ status: 3 }, { status: 3 }]);
});

test('removing the earlier ask, or giving it another age, sheds nothing', () => {
  const { box, again } = project();
  const [refused, held] = [box.add(change()), box.add({ title: 'Deploy?', ...OPTIONAL })];
  box.ok(['rule', refused.id, 'n']);
  box.ok(['hold', held.id]);
  for (const file of [...rulingFiles(box), join(box.store, `needs/${refused.id}.yaml`)]) fs.rmSync(file);
  box.editRecord(`needs/${held.id}.yaml`, (need) => Object.assign(need, { createdAt: refused.createdAt }));
  box.makeDue(held.id);
  expect([again().status, box.json(['defaults']).taken]).toEqual([3, []]);
});

test('a no from another host counts, though the ask was amended before it came', () => {
  const { box, again } = project();
  const [, laptop] = paired(box, sandbox({ host: 'laptop' }));
  const { id } = box.add(change());
  laptop.ok(['sync', box.store]);
  laptop.ok(['rule', id, 'n']);
  box.ok(['amend', id, '--from', '-'], {
    ...ASKER,
    input: JSON.stringify({ title: 'New?', ...change('9', 'other.ts') }),
  });
  box.ok(['sync', laptop.store]);
  expect(again().status).toBe(3);
});

test('a default that was taken is not applied once the file is refused', () => {
  const { box, again } = project();
  const id = again().stdout.trim();
  box.makeDue(id);
  box.ok(['defaults']);
  box.ok(['rule', box.add(change()).id, 'n']);
  expect(box.run(['apply', id], ASKER).status).toBe(3);
});

describe('a dialog on the file', () => {
  const editOf = (box) =>
    request('Edit', { file_path: join(box.project, 'pool.ts'), old_string: '10', new_string: '500' });

  test('counts when it is denied from the inbox, until one is allowed', async () => {
    const { box, ask } = session();
    const { again } = project(box);
    for (const [decision, status] of [
      ['deny', 3],
      ['allow', 0],
    ]) {
      const dialog = await ask(editOf(box));
      box.ok(['answer', dialog.id, decision]);
      await dialog.hook.done;
      expect(again().status).toBe(status);
    }
  });

  test.each([
    ['a prompt', e.prompt('No, leave it.')],
    ['an interrupt', e.event('Interrupt', { reason: 'permission_denied' })],
  ])('counts when %s ends it in its pane with no edit made, and not when the edit is made', (_name, ending) => {
    const { box, agent } = session();
    const { again } = project(box);
    agent.send(editOf(box), { ...editOf(box), hook_event_name: 'PostToolUse' });
    expect(again({ title: 'First?' }).status).toBe(0);
    agent.send(editOf(box), ending);
    expect(again().status).toBe(3);
  });

  test('counts in a clone on another host', async () => {
    const { box, ask } = session();
    project(box);
    const dialog = await ask(editOf(box));
    box.ok(['answer', dialog.id, 'deny']);
    await dialog.hook.done;
    const { box: gpu, again } = project(sandbox({ host: 'gpu' }));
    const id = again().stdout.trim();
    gpu.ok(['sync', box.store]);
    gpu.makeDue(id);
    expect(gpu.json(['defaults']).left).toMatchObject([{ reason: expect.stringContaining('denied') }]);
  });
});

describe('with a peer out of reach', () => {
  /** The peer is a folder that both hosts sync with, or else the laptop's own store. */
  function cutOff({ isShared = true } = {}) {
    const { box, again } = project();
    const laptop = sandbox({ host: 'laptop' });
    const shared = isShared ? join(box.home, 'shared') : laptop.store;
    if (isShared) fs.mkdirSync(shared);
    else laptop.ok(['board', 'put', 'note', 'hello']);
    for (const each of [laptop, box]) each.configure({ peers: [shared] });
    const [diff, choice] = [again().stdout.trim(), box.add(OPTIONAL).id];
    for (const each of [box, laptop, box]) each.ok(['tick']);
    fs.renameSync(shared, `${shared}-away`);
    for (const id of [diff, choice]) box.makeDue(id);
    return { box, laptop, again, shared, diff, choice };
  }

  test('a default that applies a diff waits, and any other names the peer', () => {
    const { box, shared, diff, choice } = cutOff();
    box.run(['tick']);
    expect(box.ok(['defaults']).stderr).toContain(shared);
    expect(box.run(['wait', diff, '--timeout', '100ms'], ASKER)).toMatchObject({
      status: 5,
      stderr: expect.stringContaining(shared),
    });
    expect(box.ok(['wait', choice], ASKER).stdout).toContain(`"${shared}" could not be reached`);
    fs.renameSync(`${shared}-away`, shared);
    expect(box.json(['defaults']).taken).toMatchObject([{ id: diff }]);
  });

  test('it is taken once the person, and not an agent, has marked its host as stopped', () => {
    const { box, diff } = cutOff({ isShared: false });
    box.ok(['workspace', 'mark', 'laptop', 'stopped'], ASKER);
    expect(box.json(['defaults']).left).toMatchObject([{ id: diff }]);
    box.ok(['workspace', 'mark', 'laptop', 'stopped']);
    expect(box.json(['defaults']).taken).toMatchObject([{ id: diff }]);
  });

  test('a host that has come back since it was marked is no longer excused', () => {
    const { box, laptop, shared, diff } = cutOff({ isShared: false });
    box.ok(['workspace', 'mark', 'laptop', 'stopped']);
    fs.renameSync(`${shared}-away`, shared);
    laptop.ok(['tick']);
    box.ok(['sync']);
    fs.renameSync(shared, `${shared}-away`);
    expect(box.json(['defaults']).left).toMatchObject([{ id: diff }]);
  });

  test('it is taken where the peer never had the ask', () => {
    const { box, again } = cutOff();
    const id = again({ title: 'Later?', ...change('7', 'other.ts') }).stdout.trim();
    box.makeDue(id);
    expect(box.json(['defaults']).taken.map((each) => each.id)).toContain(id);
  });
});

test.each([['the same ask'], ['another ask']])('a no from a slow clock outranks an earlier yes on %s', (which) => {
  const { box, again } = project();
  const laptop = sandbox({ host: 'laptop' });
  trust(box, laptop);
  const [first, second] = [box.add(change()), box.add({ title: 'Another?', ...change('7') })];
  box.ok(['rule', first.id, 'y']);
  laptop.ok(['sync', box.store]);
  laptop.ok(['rule', (which === 'the same ask' ? first : second).id, 'n'], minutesLater(-2));
  // The laptop pushes, so nothing on this host has read the no yet.
  laptop.ok(['sync', box.store]);
  expect(again().status).toBe(3);
});
