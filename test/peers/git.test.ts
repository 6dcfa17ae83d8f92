import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { wordsOf } from '../../src/domain/text/shell-words';
import { syncGit } from '../../src/peers/git/git';
import { agentIn } from '../faces/hook/agent';
import { prompt } from '../faces/hook/events';
import { minutesLater } from '../support/clock';
import { agePushes, fleet, idsOn, pushTimes, setPushTimes, unlinkedFleet } from '../support/git-remote';
import { replica } from '../support/replica';
import { filesIn, until } from '../support/sandbox';

test('hosts that push at once all get through, in one line of history', async () => {
  const { boxes, git } = fleet('a', 'b', 'c');
  const ids = [];
  for (const round of [1, 2]) {
    ids.push(...boxes.map((box) => box.add({ title: `Round ${round} on ${box.host}?` }).id));
    const results = await Promise.all([...boxes, boxes[0]].map((box) => box.start(['sync']).done));
    expect(results.map(({ status, stderr }) => [status, stderr])).toEqual(Array(4).fill([0, '']));
  }
  for (const box of boxes) box.ok(['sync']);
  expect(boxes.map(idsOn)).toEqual(Array(3).fill(ids.sort()));
  expect(git('rev-list', '--merges', 'needs')).toBe('');
});

test('a heartbeat is a commit only every 10 minutes, and its host is silent after 15', () => {
  const {
    boxes: [desk, cloud],
    commits,
  } = fleet('desk', 'cloud');
  const agent = agentIn(cloud);
  agent.send(prompt());
  cloud.ok(['tick']);
  const first = commits();
  cloud.ok(['hook', 'statusline'], agent.options({ cost: { total_cost_usd: 2 } }));
  for (const minutes of [1, 9]) cloud.ok(['tick'], minutesLater(minutes));
  expect(commits()).toBe(first);
  cloud.ok(['tick'], minutesLater(11));
  expect(commits()).toBeGreaterThan(first);
  const causesAt = (minutes) => {
    desk.ok(['sync'], minutesLater(minutes));
    return desk.json(['status'], minutesLater(minutes)).blindSpots.map(({ cause }) => cause);
  };
  expect([causesAt(22), causesAt(27)]).toEqual([[], ['host-silent']]);
});

test('a remote that refuses, is gone or was emptied is a blind spot, and loses nothing', () => {
  const {
    boxes: [desk, cloud],
    remote,
    git,
  } = fleet('desk', 'cloud');
  desk.add();
  desk.ok(['sync']);
  const { id } = desk.add({ title: 'Keep carts in Redis?' });
  const expectFailure = (cause, words) => {
    expect(desk.run(['sync'])).toMatchObject({ status: 1 });
    expect(desk.json(['status']).blindSpots).toMatchObject([{ cause, message: expect.stringContaining(words) }]);
  };
  const hook = desk.write(join(remote, 'hooks/pre-receive'), '#!/bin/sh\necho Read only >&2\nexit 1\n');
  fs.chmodSync(hook, 0o755);
  expectFailure('peer-unreachable', 'Read only');
  fs.rmSync(hook);
  fs.renameSync(remote, `${remote}.away`);
  expectFailure('peer-unreachable', 'repository');
  fs.renameSync(`${remote}.away`, remote);
  git('update-ref', '-d', 'refs/heads/needs');
  expectFailure('peer-empty', 'empty');
  desk.ok(['sync', '--refill']);
  cloud.ok(['sync']);
  expect(idsOn(cloud)).toContain(id);
});

test('through two links, an ask and its ruling arrive by themselves', async () => {
  const { boxes, git } = fleet('desk', 'cloud');
  const [desk, cloud] = boxes;
  const links = boxes.map((box) => box.start(['link']));
  await until(() => links.every(({ stdout }) => stdout.includes('is live')));
  const { id } = cloud.add();
  await until(() => fs.existsSync(join(desk.store, `needs/${id}.yaml`)));
  desk.ok(['rule', id, 'n']);
  await until(() => fs.existsSync(join(cloud.store, 'rulings')));
  expect((await cloud.start(['wait', id, '--json'], { session: 's1' }).done).json.ruling.key).toBe('n');
  for (const { child } of links) child.kill('SIGINT');
  expect(await Promise.all(links.map(async ({ done }) => (await done).status))).toEqual([0, 0]);
  expect(git('rev-list', '--merges', 'needs')).toBe('');
}, 90_000);

test.each([[[]], [['--plain']]])('records are spread over small folders, with the flags %j', (flags) => {
  const { boxes, git, target } = unlinkedFleet('desk', 'cloud');
  const [desk, cloud] = boxes;
  const { id } = desk.add();
  const text = desk.read(join(desk.store, `needs/${id}.yaml`));
  for (let number = 0; number < 3100; number++) {
    const other = `250101-0000-${number.toString(16).padStart(4, '0')}`;
    fs.writeFileSync(join(desk.store, `needs/${other}.yaml`), text.replaceAll(id, other));
  }
  const { command } = desk.json(['peer', 'add', target, ...flags]);
  expect(cloud.json(wordsOf(command).slice(1)).received).toBe(3102);
  const sizes = new Map();
  for (const path of git('ls-tree', '-r', '-t', '--name-only', 'needs').split('\n'))
    sizes.set(dirname(path), (sizes.get(dirname(path)) ?? 0) + 1);
  expect(Math.max(...sizes.values())).toBeLessThanOrEqual(65);
  const before = git('rev-parse', 'needs');
  const next = desk.add({ title: 'Keep carts in Redis?' });
  desk.ok(['sync']);
  desk.ok(['rule', next.id, 'n']);
  desk.ok(['sync']);
  expect(Number(git('rev-list', '--objects', '--disk-usage', `${before}..needs`))).toBeLessThan(15_000);
});

test('an expired record leaves the tip, and a host that was away learns how it ended', () => {
  const {
    boxes: [desk, cloud],
    git,
    commits,
  } = fleet('desk', 'cloud');
  const agent = agentIn(cloud);
  agent.send(prompt());
  for (const box of [cloud, desk]) box.ok(['sync']);
  agent.send({ hook_event_name: 'SessionEnd', reason: 'other' });
  cloud.ok(['sync']);
  const files = () => git('ls-tree', '-r', 'needs').split('\n').length;
  const before = files();
  const aWeekOn = minutesLater(8 * 24 * 60);
  cloud.ok(['sync'], aWeekOn);
  expect(files()).toBe(before - 1);
  const settled = commits();
  for (const box of [desk, cloud, desk]) box.ok(['sync'], aWeekOn);
  expect(commits()).toBe(settled);
  expect(Object.values(filesIn(join(desk.store, 'sessions'))).map((text) => JSON.parse(text).state)).toEqual(['ended']);
});

test("all of a host's processes share six pushes a minute, and a held host still reads", async () => {
  const {
    boxes: [desk, cloud],
    commits,
  } = fleet('desk', 'cloud');
  desk.add();
  desk.ok(['sync']);
  // Ahead of the clock, so that no slot comes free however slowly this runs.
  setPushTimes(desk, Array(4).fill(Date.now() + 50_000));
  const before = commits();
  for (const round of [1, 2, 3]) {
    desk.add({ title: `Split table ${round}?` });
    await Promise.all([desk.start(['tick']).done, desk.start(['defaults']).done]);
  }
  expect([commits() - before, pushTimes(desk).length]).toEqual([2, 6]);
  setPushTimes(desk, Array(6).fill(Date.now() + 50_000));
  const theirs = cloud.add({ title: 'Keep carts in Redis?' });
  cloud.ok(['sync']);
  const { person } = replica(desk, 'desk', Date.now, desk.store);
  const local = { store: person.store, env: desk.env, beginMerge: () => ({ onStep() {} }) };
  const syncOnce = () => syncGit(person.config.peers[0], local);
  expect(syncOnce().isBehind).toBe(true);
  expect(idsOn(desk)).toContain(theirs.id);
  agePushes(desk);
  expect(syncOnce().isBehind).toBeFalsy();
  cloud.ok(['sync']);
  expect(idsOn(cloud)).toEqual(idsOn(desk));
});

test.each([[['sync']], [['peer', 'add']], [['tick', '--sign-off']]])('%j waits for its slot', async (args) => {
  const { boxes, target } = fleet('desk', 'cloud');
  const [desk, cloud] = boxes;
  desk.ok(['sync']);
  setPushTimes(desk, Array(6).fill(Date.now() + 50_000));
  const { id } = desk.add({}, { env: { NEEDS_HOST: 'laptop' } });
  const waiting = desk.start(args[0] === 'peer' ? [...args, target] : args);
  await until(() => waiting.stderr.includes('at most 6 times a minute'));
  desk.ok(['defaults']);
  agePushes(desk);
  expect((await waiting.done).status).toBe(0);
  cloud.ok(['sync']);
  expect(idsOn(cloud)).toEqual([id]);
});

test('a link at the limit pushes once its slot comes', async () => {
  const {
    boxes: [desk],
    commits,
  } = fleet('desk');
  desk.ok(['sync']);
  const before = commits();
  const full = Date.now() - 55_000;
  setPushTimes(desk, Array(6).fill(full));
  desk.add();
  desk.start(['link']);
  await until(() => commits() > before);
  expect(pushTimes(desk).at(-1)).toBeGreaterThan(full + 60_000);
});

test('a remote that refused the last push is not calm while the limit holds the next one', () => {
  const {
    boxes: [desk],
    remote,
  } = fleet('desk');
  desk.ok(['sync']);
  fs.chmodSync(desk.write(join(remote, 'hooks/pre-receive'), '#!/bin/sh\necho Read only >&2\nexit 1\n'), 0o755);
  desk.add();
  expect(desk.run(['sync', '--json']).json.peers[0].sent).toEqual([]);
  setPushTimes(desk, Array(6).fill(Date.now()));
  desk.ok(['defaults']);
  expect(desk.json(['status']).blindSpots).toMatchObject([{ message: expect.stringContaining('Read only') }]);
});
