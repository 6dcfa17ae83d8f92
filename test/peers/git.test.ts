import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agentIn } from '../faces/hook/agent';
import { prompt } from '../faces/hook/events';
import { minutesLater } from '../support/clock';
import { filesIn, sandbox, until } from '../support/sandbox';

function fleet(...hosts) {
  const boxes = hosts.map((host) => sandbox({ host }));
  const remote = join(boxes[0].home, 'the remote.git');
  const git = (...args) => boxes[0].git('--git-dir', remote, ...args).trim();
  git('init', '--quiet', '--bare');
  // So that a forced push would fail.
  git('config', 'receive.denyNonFastForwards', 'true');
  for (const box of boxes) box.configure({ peers: [`git+${remote}`] });
  return { boxes, remote, git, commits: () => Number(git('rev-list', '--count', 'needs')) };
}

const idsOn = (box) =>
  box
    .json(['list'])
    .needs.map(({ id }) => id)
    .sort();

test("an ask goes one way and its ruling the other, byte for byte, whatever the person's git config", () => {
  const {
    boxes: [desk, cloud],
    git,
  } = fleet('desk', 'cloud');
  const hook = cloud.write(join(cloud.home, 'hooks/pre-push'), '#!/bin/sh\nexit 1\n');
  fs.chmodSync(hook, 0o755);
  cloud.write(join(cloud.home, 'ignored'), '*.yaml\n');
  const settings = `autocrlf = true\nhooksPath = ${cloud.home}/hooks\nexcludesFile = ${cloud.home}/ignored`;
  cloud.write(join(cloud.home, '.gitconfig'), `[core]\n${settings}\n[commit]\ngpgSign = true\n`);
  cloud.git('init', '--quiet');
  const { id } = cloud.add();
  cloud.ok(['sync'], { env: { GIT_DIR: join(cloud.project, '.git'), GIT_INDEX_FILE: join(cloud.project, 'index') } });
  desk.ok(['sync']);
  desk.ok(['rule', id, 'n']);
  for (const box of [desk, cloud]) box.ok(['sync']);
  expect(filesIn(join(cloud.store, 'rulings'))).toEqual(filesIn(join(desk.store, 'rulings')));
  expect(cloud.json(['wait', id], { session: 's1' }).ruling.key).toBe('n');
  expect([git('branch', '--list'), cloud.git('status', '--porcelain'), cloud.git('rev-list', '--all')]).toEqual([
    'needs',
    '',
    '',
  ]);
});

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

test('a heartbeat is a commit only every 15 minutes, and its host is silent after 35', () => {
  const {
    boxes: [desk, cloud],
    commits,
  } = fleet('desk', 'cloud');
  const agent = agentIn(cloud);
  agent.send(prompt());
  cloud.ok(['tick']);
  const first = commits();
  cloud.ok(['hook', 'statusline'], agent.options({ cost: { total_cost_usd: 2 } }));
  for (const minutes of [1, 14]) cloud.ok(['tick'], minutesLater(minutes));
  expect(commits()).toBe(first);
  cloud.ok(['tick'], minutesLater(16));
  expect(commits()).toBeGreaterThan(first);
  const causesAt = (minutes) => {
    desk.ok(['sync'], minutesLater(minutes));
    return desk.json(['status'], minutesLater(minutes)).blindSpots.map(({ cause }) => cause);
  };
  expect([causesAt(45), causesAt(55)]).toEqual([[], ['host-silent']]);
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

test('what a killed sync left in the private clone stops no later one', () => {
  const {
    boxes: [desk, cloud],
  } = fleet('desk', 'cloud');
  const ids = [desk.add().id];
  desk.ok(['sync']);
  const cache = join(desk.home, '.cache/needs/stores');
  const index = Object.keys(filesIn(cache)).find((file) => file.endsWith('.git/index'));
  fs.writeFileSync(join(cache, `${index}.lock`), '');
  ids.push(desk.add({ title: 'Keep carts in Redis?' }).id);
  for (const box of [desk, cloud]) box.ok(['sync']);
  expect(idsOn(cloud)).toEqual(ids.sort());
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
