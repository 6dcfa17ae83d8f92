import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { minutesLater } from '../support/clock';
import { paired } from '../support/proof';
import { preloading } from '../support/records';
import { sandbox, until } from '../support/sandbox';

const has = (store, id) => fs.existsSync(join(store, `needs/${id}.yaml`));
const causes = (box, options) => box.json(['status'], options).blindSpots.map(({ cause }) => cause);

function folderIn(box, name) {
  const folder = join(box.home, name);
  fs.mkdirSync(folder);
  return folder;
}

function link(box, options = {}) {
  const running = box.start(['link', '--json'], options);
  const count = (type) => running.stdout.split(`"type":"${type}"`).length - 1;
  const tells = (type, times = 1) =>
    until(
      () => count(type) >= times,
      () => `${type}: ${running.stdout}${running.stderr}`,
    );
  return Object.assign(running, { tells });
}

test('a link carries an ask from one peer to another, and its ruling back to the waiting agent', async () => {
  const [laptop, a, b] = paired(...['laptop', 'a', 'b'].map((host) => sandbox({ host })));
  const early = b.add({ title: 'Keep carts in Redis?' });
  fs.mkdirSync(a.store);
  laptop.configure({ peers: [a.store, b.store] });
  await link(laptop).tells('live', 2);
  await until(() => has(a.store, early.id));
  const { id } = a.add();
  const waiting = a.start(['wait', id, '--json'], { session: 's1' });
  await until(() => has(b.store, id));
  b.ok(['rule', id, 'n']);
  expect((await waiting.done).json.ruling.key).toBe('n');
  a.ok(['board', 'put', 'deploy', 'Green']);
  await until(() => b.ok(['status']).stdout.includes('Green'));
});

test('a lost folder withholds all clear, is not refilled, and comes back by itself', async () => {
  const desk = sandbox();
  const mount = folderIn(desk, 'mount');
  desk.configure({ peers: [mount] });
  desk.add();
  const running = link(desk);
  await running.tells('live');
  expect(causes(desk)).toEqual([]);
  fs.renameSync(mount, `${mount}.away`);
  fs.mkdirSync(mount);
  const { id } = desk.add({ title: 'Keep carts in Redis?' });
  await running.tells('lost');
  // A link that looked before the empty folder was made calls it out of reach, until its next try.
  await until(() => String(causes(desk)) !== 'peer-unreachable');
  expect([causes(desk), fs.readdirSync(mount)]).toEqual([['peer-empty'], []]);
  fs.renameSync(`${mount}.away`, mount);
  await running.tells('live', 2);
  expect([causes(desk), has(mount, id)]).toEqual([[], true]);
});

test('a mount that hangs holds up no other peer, and catches up; a killed link leaves both out of reach', async () => {
  const desk = sandbox();
  const [hung, sound] = [folderIn(desk, 'hung'), folderIn(desk, 'sound')];
  desk.configure({ peers: [hung, sound] });
  const flag = desk.write('hangs', '');
  const env = { NODE_OPTIONS: preloading('hang-below.cjs'), HANG_BELOW: hung, HANG_WHILE: flag };
  const { id } = desk.add();
  const running = link(desk, { env });
  await running.tells('live');
  expect([has(sound, id), has(hung, id), causes(desk)]).toEqual([true, false, ['peer-never-synced']]);
  fs.rmSync(flag);
  await running.tells('live', 2);
  expect([has(hung, id), causes(desk)]).toEqual([true, []]);
  running.child.kill('SIGKILL');
  await running.done;
  expect(causes(desk, minutesLater(0.5))).toEqual(['peer-unreachable', 'peer-unreachable']);
});

test("a peer's unreadable file is a blind spot for as long as it is there", async () => {
  const desk = sandbox();
  const mount = folderIn(desk, 'mount');
  desk.configure({ peers: [mount] });
  const { id } = desk.add();
  await link(desk).tells('live');
  const unreadable = () => desk.json(['status']).unreadable.map(({ file }) => file);
  const files = [`needs/${id.slice(0, -1)}${id.endsWith('a') ? 'b' : 'a'}.yaml`, 'needs/draft.yaml'];
  const paths = files.map((file) => desk.write(join(mount, file), 'title: ['));
  await until(() => unreadable().length === 2);
  const next = desk.add({ title: 'Keep carts in Redis?' });
  await until(() => has(mount, next.id));
  expect(unreadable()).toEqual(paths);
  for (const path of paths) fs.rmSync(path);
  await until(() => unreadable().length === 0);
});

test('a second link waits and takes over; a killed one leaves its peer out of reach, and a stopped one does not', async () => {
  const desk = sandbox();
  desk.configure({ peers: [folderIn(desk, 'mount')] });
  desk.add();
  const first = link(desk);
  await first.tells('live');
  const second = link(desk);
  await second.tells('waiting');
  first.child.kill('SIGKILL');
  await second.tells('live');
  expect(causes(desk, minutesLater(0.5))).toEqual(['peer-unreachable']);
  second.child.kill('SIGTERM');
  expect(await second.done).toMatchObject({ status: 0, stderr: '' });
  expect(causes(desk, minutesLater(0.5))).toEqual([]);
});

test('a link follows the config, and outlasts a broken one', async () => {
  const desk = sandbox();
  const [one, two] = [folderIn(desk, 'one'), folderIn(desk, 'two')];
  const running = link(desk);
  await running.tells('no-peers');
  const file = desk.configure({ peers: [one] });
  await running.tells('live');
  desk.write(file, 'peers: [');
  await running.tells('problem');
  desk.configure({ peers: [two] });
  await running.tells('removed');
  const { id } = desk.add();
  await until(() => has(two, id));
  expect(has(one, id)).toBe(false);
});

test('single syncs beside a link lose nothing and make no conflict', async () => {
  const [desk, other] = paired(...['desk', 'other'].map((host) => sandbox({ host })));
  const ids = [other.add().id];
  desk.configure({ peers: [other.store] });
  await link(desk).tells('live');
  for (const round of [1, 2, 3]) {
    const syncs = ['sync', 'tick'].map((command) => desk.start([command]).done);
    ids.push(...[desk, other].map((box) => box.add({ title: `Round ${round} on ${box.host}?` }).id));
    expect((await Promise.all(syncs)).map(({ status, stderr }) => [status, stderr])).toEqual(Array(2).fill([0, '']));
  }
  await until(() => ids.every((id) => has(desk.store, id) && has(other.store, id)));
  expect(desk.json(['conflicts']).conflicts).toEqual([]);
});

test('serve runs the link, which ends with it', async () => {
  const [desk, other] = paired(...['desk', 'other'].map((host) => sandbox({ host })));
  const { id } = other.add();
  desk.configure({ peers: [other.store] });
  const server = desk.start(['serve', '--port', '0']);
  await until(() => has(desk.store, id));
  const next = link(desk);
  await next.tells('waiting');
  server.child.kill('SIGKILL');
  await next.tells('live');
});
