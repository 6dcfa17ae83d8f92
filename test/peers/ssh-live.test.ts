import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { paired } from '../support/proof';
import { dropLocks, recordsIn, stoppedAtStep } from '../support/records';
import { sandbox, until } from '../support/sandbox';
import { sshd } from '../support/sshd';

async function fleet(...hosts) {
  const laptop = sandbox({ host: 'laptop' });
  const far = hosts.map((host) => sandbox({ host }));
  paired(laptop, ...far);
  const servers = [];
  for (const box of far) servers.push((await sshd(box)).admit(laptop));
  laptop.configure({ peers: hosts.map((host) => `ssh://${host}`) });
  return { laptop, far, servers };
}

const has = (box, id) => fs.existsSync(join(box.store, `needs/${id}.yaml`));
const peersOf = (box) => box.json(['peer', 'list']).peers;
const allLive = (box) => until(() => peersOf(box).every(({ live }) => live));

test('a laptop carries an ask from one server to the other, and the ruling back to the waiting agent', async () => {
  const { laptop, far } = await fleet('gpu1', 'gpu2');
  laptop.start(['link']);
  await allLive(laptop);
  const { id } = far[0].add();
  const waiting = far[0].start(['wait', id, '--json'], { session: 's1' });
  await until(() => has(far[1], id));
  far[1].ok(['rule', id, 'n']);
  expect((await waiting.done).json.ruling.key).toBe('n');

  const damaged = far[0].write(join(far[0].store, `rulings/${id}-0123456789ab.yaml`), 'key: [');
  const isShown = () => laptop.run(['status', '--json']).stdout.includes(`ssh://gpu1/rulings/${id}`);
  await until(isShown);
  fs.rmSync(damaged);
  await until(() => !isShown());
});

test('a peer that freezes or is killed shows as out of reach, and the link comes back by itself', async () => {
  const { laptop, far, servers } = await fleet('gpu1');
  const link = laptop.start(['link']);
  await allLive(laptop);
  // The listener too, or the link would be back before anybody could look.
  servers[0].child.kill('SIGSTOP');
  servers[0].signalSessions('SIGSTOP');
  const asks = [far[0].add(), laptop.add({ title: 'From the laptop?' })];
  await until(() => peersOf(laptop)[0].lastFailure?.cause.includes('has sent nothing'));
  expect(laptop.run(['status', '--json']).stdout).toContain('peer-unreachable');
  servers[0].signalSessions('SIGCONT');
  servers[0].child.kill('SIGCONT');
  await until(() => has(laptop, asks[0].id) && has(far[0], asks[1].id));

  await servers[0].stop();
  await until(() => !peersOf(laptop)[0].live);
  const { id } = far[0].add({ title: 'While it was down?' });
  await servers[0].start();
  await until(() => has(laptop, id));

  link.child.kill('SIGKILL');
  await until(() => servers[0].sessionPids().length === 0, 'the serving end leaving with the link');
});

test.each([
  ['is killed', '', [2, 15, 29]],
  ['fills its disk', 'ENOSPC', [2, 15]],
])('a serving end that %s amid a batch loses nothing, and the sync says so', async (_, failWith, steps) => {
  const { laptop, far, servers } = await fleet('gpu1');
  const { id } = laptop.add();
  const text = laptop.read(join(laptop.store, `needs/${id}.yaml`));
  for (const digit of '0123456789') {
    const other = `260101-0000-000${digit}`;
    laptop.write(join(laptop.store, `needs/${other}.yaml`), text.replace(id, other).replace(/^stamp:\n( .*\n)+/m, ''));
  }
  far[0].add({ title: 'Already there?' });
  for (const step of steps) {
    servers[0].configure({ env: stoppedAtStep(step, failWith) });
    const { status, json } = laptop.run(['sync', '--json']);
    expect([status, json.peers[0].error.message]).toEqual([1, expect.stringContaining(failWith || 'was lost')]);
    expect(far[0].run(['check']).status).toBe(0);
    dropLocks(far[0].store);
  }
  servers[0].configure({});
  laptop.ok(['sync']);
  expect(far[0].json(['list']).needs).toHaveLength(12);
  expect(recordsIn(far[0].store)).toEqual(recordsIn(laptop.store));
});
