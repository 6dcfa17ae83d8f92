import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { paired } from '../support/proof';
import { recordsIn } from '../support/records';
import { filesIn, sandbox } from '../support/sandbox';
import { sshd } from '../support/sshd';

async function pair(options = {}, admitted = {}) {
  const [laptop, gpu1] = paired(...['laptop', 'gpu1'].map((host) => sandbox({ host })));
  const server = (await sshd(gpu1, options)).admit(laptop, admitted);
  laptop.configure({ peers: ['ssh://gpu1'] });
  return { laptop, gpu1, server };
}

const failureOf = (box, ...args) => box.run(['sync', '--json', ...args]).json.peers[0].error;

test('an ask goes one way and its ruling the other, past a banner and through a forced command', async () => {
  const { laptop, gpu1 } = await pair({ before: 'printf "Welcome to gpu1"', forcedCommand: 'needs serve-peer' });
  const [theirs, ours] = [gpu1.add(), laptop.add({ title: 'Another?' })].map(({ id }) => id);
  const plan = { received: [`needs/${theirs}.yaml`], sent: [`needs/${ours}.yaml`] };
  const before = [filesIn(laptop.store), filesIn(gpu1.store)];
  expect(laptop.json(['sync', '--dry-run']).peers[0]).toMatchObject(plan);
  expect([filesIn(laptop.store), filesIn(gpu1.store)]).toEqual(before);
  expect(laptop.json(['sync']).peers[0]).toMatchObject(plan);
  laptop.ok(['rule', theirs, 'n']);
  laptop.ok(['sync']);
  expect(gpu1.json(['wait', theirs], { session: 's1' }).ruling.key).toBe('n');
  laptop.ok(['sync']);
  expect(recordsIn(gpu1.store)).toEqual(recordsIn(laptop.store));
  expect(laptop.json(['sync']).peers[0]).toMatchObject({ received: [], sent: [], error: null });
});

test('a path is a word and never shell text, and starts at the far home after /~/', async () => {
  const { laptop, gpu1 } = await pair();
  laptop.add();
  fs.mkdirSync(join(gpu1.home, "it's $(touch ran)"));
  laptop.ok(['sync', "ssh://gpu1/~/it's $(touch ran)"]);
  expect(recordsIn(join(gpu1.home, "it's $(touch ran)"))).toEqual(recordsIn(laptop.store));
  expect(fs.existsSync(join(gpu1.home, 'ran'))).toBe(false);
  expect(failureOf(laptop, 'ssh://gpu1/~').message).toContain('neither a store nor empty');
  expect(laptop.run(['sync', 'ssh://-oProxyCommand=x']).stderr).toContain('is no ssh address');
});

test('a mistyped target fails, and makes no store on either side', async () => {
  const { laptop, gpu1 } = await pair();
  laptop.add();
  expect(laptop.run(['sync', 'gpu1:typo'])).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining(`There is no folder ${gpu1.home}/typo`),
  });
  const env = { NEEDS_SSH: 'echo "Could not resolve hostname typo" >&2; exit 255;' };
  expect(laptop.run(['sync', 'typo'], { env })).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringContaining('If you meant a folder'),
  });
  expect([gpu1.home, laptop.project].filter((folder) => fs.existsSync(join(folder, 'typo')))).toEqual([]);
});

test.each(['ssh', 'a folder'])('a first sync in batches over %s keeps both needs that drew one id', async (way) => {
  const { laptop, gpu1 } = await pair();
  const shared = '260101-0000-aaaa';
  for (const [at, box] of [laptop, gpu1].entries()) {
    const { id } = box.add({ title: `Asked on ${box.host}?` });
    const text = box.read(join(box.store, `needs/${id}.yaml`)).replace(/^stamp:\n( .*\n)+/m, '');
    for (const other of [shared, ...[...'0123456789'].map((digit) => `260101-0000-00${at}${digit}`)])
      box.write(join(box.store, `needs/${other}.yaml`), text.replace(id, other));
  }
  const target = way === 'ssh' ? 'gpu1' : gpu1.store;
  expect(laptop.json(['sync', target]).renamed).toMatchObject([{ from: `needs/${shared}.yaml` }]);
  const titles = laptop.json(['list']).needs.map(({ title }) => title);
  expect(titles.sort()).toEqual(['gpu1', 'laptop'].flatMap((host) => Array(12).fill(`Asked on ${host}?`)));
  expect(recordsIn(gpu1.store)).toEqual(recordsIn(laptop.store));
});

test('no default is taken over a ruling that the peer cannot read', async () => {
  const { laptop, gpu1 } = await pair();
  const { id } = laptop.add({ default: 'y', decideBy: '5m' });
  laptop.makeDue(id);
  laptop.ok(['sync']);
  gpu1.ok(['rule', id, 'n']);
  const [name] = fs.readdirSync(join(gpu1.store, 'rulings'));
  const ruling = gpu1.read(join(gpu1.store, 'rulings', name));
  gpu1.write(join(gpu1.store, 'rulings', name), 'key: [');
  laptop.run(['defaults']);
  expect(filesIn(join(laptop.store, 'rulings'))).toEqual({});
  expect(laptop.run(['sync', '--json']).json.unreadable).toMatchObject([
    { dir: 'ssh://gpu1', file: `rulings/${name}` },
  ]);
  gpu1.write(join(gpu1.store, 'rulings', name), ruling);
  laptop.run(['defaults']);
  expect(filesIn(join(laptop.store, 'rulings'))).toEqual({ [name]: ruling });
});

test('each failure names its cause, and an emptied store is refilled only on request', async () => {
  const { laptop, gpu1, server } = await pair();
  laptop.add();
  laptop.ok(['sync']);
  laptop.ok(['sync']);
  fs.rmSync(gpu1.store, { recursive: true, maxRetries: 5 });
  expect(failureOf(laptop).hint).toContain('--refill');
  expect(failureOf(laptop, '--refill')).toBeNull();
  server.configure({ forcedCommand: 'echo needs-peer 7 9; sleep 1' });
  expect(failureOf(laptop).hint).toContain('Upgrade needs on this machine');
  server.configure({ forcedCommand: 'echo needs-peer 0 0; sleep 1' });
  expect(failureOf(laptop).hint).toContain('Upgrade needs on gpu1');
  server.configure({ env: { PATH: '/nowhere' } });
  expect(failureOf(laptop).message).toMatch(/did not start on gpu1.*not found/);
});

test('an unknown host key is never accepted', async () => {
  const { laptop } = await pair({}, { isKnown: false });
  expect(failureOf(laptop).message).toContain('Host key verification failed');
});
