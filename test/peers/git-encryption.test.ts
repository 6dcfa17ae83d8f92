import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { publishKey } from '../../src/app/trust/keys';
import { wordsOf } from '../../src/domain/text/shell-words';
import { encryptedLayout, newKey, PLAIN_LAYOUT } from '../../src/peers/git/layout';
import { agentIn, contextOf } from '../faces/hook/agent';
import { prompt } from '../faces/hook/events';
import { agePushes, fleet, GIT_KEY, idsOn, unlinkedFleet } from '../support/git-remote';
import { filesIn, ROOT, which } from '../support/sandbox';

const configOf = (box) => join(box.home, '.config/needs/config.yaml');
const keysOf = (box) => join(box.home, '.local/state/needs/keys');
const gitKeysOn = (box) => Object.keys(filesIn(keysOf(box))).filter((name) => name.startsWith('git-'));
const blindSpots = (box) => box.json(['status']).blindSpots.map(({ message }) => message);
const everyObject = (git) => git('cat-file', '--batch-all-objects', '--batch');

/** Commits on the remote's branch by hand. `change` gets a work tree that holds the tip. */
function commitByHand({ boxes: [box], git }, change, { afresh = false } = {}) {
  const folder = fs.mkdtempSync(join(box.home, 'by-hand-'));
  const inTree = (...args) => git('--work-tree', folder, '-C', folder, ...args);
  inTree('read-tree', ...(afresh ? ['--empty'] : ['--reset', 'needs']));
  inTree('checkout-index', '--all');
  change(folder);
  inTree('add', '--all');
  const commit = git('commit-tree', ...(afresh ? [] : ['-p', 'needs']), '-m', 'By hand', inTree('write-tree'));
  git('update-ref', 'refs/heads/needs', commit);
}

/** As release 1.1 lays a store out on the branch. */
const asRelease1 = (box) => (folder) => {
  for (const name of ['store.json', 'needs', 'rulings'].filter((each) => fs.existsSync(join(box.store, each))))
    fs.cpSync(join(box.store, name), join(folder, name), { recursive: true });
};

test('a record opens only with its key, at its own place, and unchanged', () => {
  const layout = encryptedLayout(GIT_KEY);
  const stored = { file: 'needs/a.yaml', bytes: Buffer.from([0, 10, 255, 13, 10]) };
  const [path, blob] = [layout.pathOf(stored.file), layout.pack(stored)];
  expect(layout.unpack(path, blob)).toEqual(stored);
  expect(layout.pack(stored)).not.toEqual(blob);
  expect(layout.unpack(layout.pathOf('needs/b.yaml'), blob)).toBeUndefined();
  expect(encryptedLayout(newKey()).unpack(path, blob)).toBeUndefined();
  for (let at = 0; at < blob.length; at++) {
    expect(
      layout.unpack(path, Buffer.from(blob.map((byte, index) => (index === at ? byte ^ 1 : byte)))),
    ).toBeUndefined();
    expect(layout.unpack(path, blob.subarray(0, at))).toBeUndefined();
  }
});

test('the first peer add makes a key, its command links the next machine, and the remote shows nothing', () => {
  const { boxes, git, target } = unlinkedFleet('my-desk', 'my-cloud');
  const [desk, cloud] = boxes;
  const { id } = desk.add();
  agentIn(desk).send(prompt());
  const calls = join(desk.home, 'calls');
  fs.rmSync(join(desk.bin, 'git'));
  fs.chmodSync(
    desk.write(join(desk.bin, 'git'), `#!/bin/sh\n{ echo "$@"; env; } >> ${calls}\nexec ${which('git')} "$@"\n`),
    0o755,
  );
  const { key, command } = desk.json(['peer', 'add', target], { env: { TZ: 'Asia/Tokyo' } });
  expect(cloud.json(wordsOf(command).slice(1))).toMatchObject({ key, added: true });
  cloud.ok(['rule', id, 'n']);
  for (const box of [cloud, desk]) box.ok(['tick'], { env: { NEEDS_GIT_KEY: key } });
  expect(filesIn(join(desk.store, 'rulings'))).toEqual(filesIn(join(cloud.store, 'rulings')));
  for (const word of [id, 'Redis', 'my-desk', 'my-cloud', 'rulings', 'sessions', '.yaml', '+0900', key])
    expect(everyObject(git)).not.toContain(word);
  const [file] = gitKeysOn(desk);
  const holders = Object.entries(filesIn(desk.home)).filter(([, text]) => text.includes(key.slice(-64)));
  expect(holders.map(([path]) => join(desk.home, path))).toEqual([join(keysOf(desk), file)]);
  expect(fs.statSync(join(keysOf(desk), file)).mode & 0o777).toBe(0o600);

  expect(desk.ok(['peer', 'add', target]).stdout).toContain(command);
  expect(desk.run(['peer', 'add', target], { session: 's1' })).toMatchObject({ status: 3, stdout: '' });
  expect(desk.ok(['peer', 'remove', target]).stdout).toContain(file);
  expect(desk.json(['peer', 'add', target]).key).toBe(key);
});

test('with a key that is missing, wrong or malformed, nothing is saved or pushed', () => {
  const { boxes, git, target } = unlinkedFleet('desk', 'cloud');
  const [desk, cloud] = boxes;
  const { key } = desk.json(['peer', 'add', target]);
  const tip = git('rev-parse', 'needs');
  cloud.add();
  const cases = [
    [[], {}, 1, 'no key'],
    [['--key', GIT_KEY], {}, 1, 'does not open'],
    [[], { NEEDS_GIT_KEY: GIT_KEY }, 1, 'does not open'],
    [['--key', key.slice(0, -1)], {}, 2, '--key does not hold a key'],
    [['--key', ''], {}, 2, '--key does not hold a key'],
    [[], { NEEDS_GIT_KEY: `${key}0` }, 2, 'NEEDS_GIT_KEY does not hold a key'],
    [['--plain'], {}, 1, 'is encrypted'],
    [['--plain', '--key', key], {}, 2, 'has no key'],
  ];
  for (const [flags, env, status, words] of cases) {
    const result = cloud.run(['peer', 'add', target, ...flags], { env });
    expect(result).toMatchObject({ status, stderr: expect.stringContaining(words) });
    expect(result.stderr).not.toMatch(/[0-9a-f]{40}/);
  }
  expect(cloud.run(['peer', 'add', '.', '--plain']).status).toBe(2);
  expect([fs.existsSync(configOf(cloud)), gitKeysOn(cloud), git('rev-parse', 'needs')]).toEqual([false, [], tip]);
  expect(desk.run(['peer', 'add', target, '--key', GIT_KEY]).status).toBe(1);
  desk.ok(['sync']);
  cloud.ok(['peer', 'add', target], { env: { NEEDS_GIT_KEY: `${key}\n` } });
  cloud.ok(['sync']);
});

test('a line in the config makes no key and pushes nothing, and neither does a remote that refuses', () => {
  const { boxes, git, remote, target } = unlinkedFleet('desk');
  const [desk] = boxes;
  desk.add();
  desk.configure({ peers: [target] });
  expect(desk.run(['sync'])).toMatchObject({ status: 1, stderr: expect.stringContaining('needs peer add') });
  expect(desk.run(['doctor']).stdout).toContain('has no key');
  fs.chmodSync(desk.write(join(remote, 'hooks/pre-receive'), '#!/bin/sh\nexit 1\n'), 0o755);
  expect(desk.run(['peer', 'add', target]).status).toBe(1);
  expect([gitKeysOn(desk), git('for-each-ref')]).toEqual([[], '']);
});

test('of machines that race to be first, one makes the key and the others are asked for it', async () => {
  const { boxes, target } = unlinkedFleet('a', 'b', 'c');
  const results = await Promise.all(boxes.map((box) => box.start(['peer', 'add', target, '--json']).done));
  expect(results.map(({ status }) => status).sort()).toEqual([0, 1, 1]);
  expect(boxes.map((box) => gitKeysOn(box).length)).toEqual(results.map(({ status }) => 1 - status));
  const { key } = results.find(({ status }) => status === 0).json;
  for (const box of boxes) box.ok(['peer', 'add', target, '--key', key]);
});

test('a peer add that is killed as its first push arrives has not lost the key', () => {
  const { boxes, remote, target, commits } = unlinkedFleet('desk');
  const [desk] = boxes;
  const pid = join(desk.home, 'pid');
  const notePid = desk.write('pid.cjs', `require('fs').writeFileSync(${JSON.stringify(pid)}, String(process.pid));`);
  const hook = desk.write(join(remote, 'hooks/post-receive'), `#!/bin/sh\nkill -9 "$(cat ${pid})"\n`);
  fs.chmodSync(hook, 0o755);
  expect(desk.run(['peer', 'add', target], { env: { NODE_OPTIONS: `--require ${notePid}` } }).signal).toBe('SIGKILL');
  fs.rmSync(hook);
  desk.ok(['peer', 'add', target]);
  expect([commits(), gitKeysOn(desk).length]).toEqual([2, 1]);
});

const layout = encryptedLayout(GIT_KEY);
const CHANGES = {
  'a changed byte': (at) => fs.appendFileSync(at.ruling, 'x'),
  'a removed ruling': (at) => fs.rmSync(at.ruling),
  'two swapped records': ({ need, ruling }) => {
    const bytes = fs.readFileSync(need);
    fs.copyFileSync(ruling, need);
    fs.writeFileSync(ruling, bytes);
  },
  'a record in clear text': (at) => asRelease1(at.other)(at.folder),
  'a header that says plain': (at) => fs.writeFileSync(join(at.folder, 'store.json'), '{"format":2,"encrypted":false}'),
};

test.each(Object.keys(CHANGES))('%s on the remote is not taken in, and not calm until the repair', (name) => {
  const made = fleet('desk', 'cloud', 'other');
  const [desk, cloud, other] = made.boxes;
  other.add({ title: 'Push straight to main?' });
  const { id } = cloud.add();
  publishKey(contextOf(cloud));
  for (const box of [cloud, desk]) box.ok(['sync']);
  desk.ok(['rule', id, 'n']);
  const [ruling] = desk.json(['sync']).peers[0].sent.filter((file) => file.startsWith('rulings/'));
  commitByHand(made, (folder) => {
    const at = (file) => join(folder, layout.pathOf(file));
    CHANGES[name]({ folder, other, need: at(`needs/${id}.yaml`), ruling: at(ruling) });
  });
  const next = cloud.add({ title: 'Keep carts in Redis?' });
  for (const box of [cloud, desk]) {
    expect(box.run(['sync']).status).toBe(1);
    expect(blindSpots(box)).toEqual([expect.stringContaining('without the key')]);
    expect(idsOn(box)).toEqual([next.id]);
  }
  expect(cloud.json(['show', id]).ruling.key).toBe('n');
  expect(everyObject(made.git)).not.toContain('carts');
  desk.ok(['sync', '--refill']);
  cloud.ok(['sync']);
  expect([blindSpots(desk), blindSpots(cloud)]).toEqual([[], []]);
});

test('an earlier state is not passed off as the newest, by a copied message, a merge or a forced push', () => {
  const { boxes, git } = fleet('desk', 'cloud', 'new');
  const [desk, cloud, fresh] = boxes;
  const { id } = desk.add();
  desk.ok(['sync']);
  const old = git('rev-parse', 'needs');
  desk.ok(['rule', id, 'n']);
  for (const box of [desk, cloud]) box.ok(['sync']);
  const tip = git('rev-parse', 'needs');
  const message = git('log', '-1', '--format=%B', old);
  for (const parents of [
    ['-p', tip],
    ['-p', old, '-p', tip],
  ]) {
    git('update-ref', 'refs/heads/needs', git('commit-tree', ...parents, '-m', message, `${old}^{tree}`));
    expect(fresh.run(['sync']).status).toBe(1);
    expect(fresh.json(['show', id]).ruling.key).toBe('n');
  }
  git('update-ref', 'refs/heads/needs', old);
  expect(desk.run(['sync']).status).toBe(1);
  desk.ok(['sync', '--refill']);
  for (const box of [cloud, fresh]) box.ok(['sync']);
  expect(git('diff', '--name-only', '--diff-filter=AD', tip, 'needs')).toBe('');
});

test.each(['{"format": 1}', '{"format":2,"encrypted":false}'])(
  'a branch that is replaced by %s gets no clear text',
  (header) => {
    const made = fleet('desk', 'cloud', 'other');
    const [desk, cloud, other] = made.boxes;
    const ids = [desk.add().id];
    desk.ok(['peer', 'add', made.target]);
    cloud.ok(['sync']);
    for (const box of [desk, cloud]) delete box.env.NEEDS_GIT_KEY;
    other.add({ title: 'Push straight to main?' });
    const replace = (folder) => {
      asRelease1(other)(folder);
      fs.writeFileSync(join(folder, 'store.json'), header);
    };
    commitByHand(made, replace, { afresh: true });
    for (const box of [desk, cloud]) {
      for (const args of [['sync'], ['sync', '--refill'], ['peer', 'add', made.target]])
        expect(box.run(args)).toMatchObject({ status: 1, stderr: expect.stringContaining('should be encrypted') });
      expect([idsOn(box), blindSpots(box).length]).toEqual([ids, 1]);
    }
    expect(made.commits()).toBe(1);
  },
);

test('a plain remote needs --plain on each machine, and what is out of place there is not calm', () => {
  const made = unlinkedFleet('desk', 'cloud');
  const { boxes, git, target } = made;
  const [desk, cloud] = boxes;
  const { id } = desk.add();
  const { key, command } = desk.json(['peer', 'add', target, '--plain']);
  expect([key, git('show', `needs:${PLAIN_LAYOUT.pathOf(`needs/${id}.yaml`)}`)]).toEqual([
    null,
    expect.stringContaining('Redis'),
  ]);
  cloud.add({ title: 'Keep carts in Postgres?' });
  expect(cloud.run(['peer', 'add', target])).toMatchObject({ status: 1, stderr: expect.stringContaining('--plain') });
  cloud.configure({ peers: [target] });
  expect(cloud.run(['sync']).status).toBe(1);
  expect(everyObject(git)).not.toContain('carts');
  cloud.ok(wordsOf(command).slice(1));
  expect(desk.json(['peer', 'add', target]).key).toBe(null);
  expect(idsOn(desk)).toEqual(idsOn(cloud));
  const outside = 'needs/../../outside.yaml';
  commitByHand(made, (folder) => {
    for (const path of ['README.md', 'rulings/a.yaml', PLAIN_LAYOUT.pathOf(outside)])
      desk.write(join(folder, path), 'a: 1\n');
  });
  expect(desk.json(['sync']).unreadable).toHaveLength(2);
  expect(blindSpots(desk)).not.toEqual([]);
  expect(Object.keys(filesIn(desk.home)).filter((file) => file.endsWith('/outside.yaml'))).toEqual([]);
});

test("release 1.1's remote is read and gets no more clear text, and peer add encrypts it", () => {
  const made = unlinkedFleet('desk', 'cloud', 'old');
  const { boxes, git, target, commits } = made;
  const [desk, cloud, old] = boxes;
  const first = old.add();
  commitByHand(made, asRelease1(old), { afresh: true });
  for (const box of [desk, cloud]) box.configure({ peers: [target] });
  const second = desk.add({ title: 'Keep carts in Postgres?' });
  expect(desk.run(['sync', '--json'])).toMatchObject({ status: 1, json: { peers: [{ sent: [] }] } });
  desk.run(['tick']);
  expect([idsOn(desk), commits()]).toEqual([[first.id, second.id].sort(), 1]);
  expect(blindSpots(desk)).toEqual([expect.stringContaining('needs peer add')]);

  const third = old.add({ title: 'Drop the old index?' });
  commitByHand(made, (folder) => {
    asRelease1(old)(folder);
    desk.write(join(folder, 'needs/misnamed.yaml'), 'a: 1\n');
  });
  const { key, notes } = desk.json(['peer', 'add', target]);
  expect(notes.join()).toMatch(/misnamed\.yaml.*history still holds/);
  expect(git('ls-tree', '-r', '--name-only', 'needs')).not.toContain('yaml');
  expect(everyObject(git)).not.toContain('carts');
  // This is what stops release 1.1 from pushing.
  expect(JSON.parse(git('show', 'needs:store.json')).format).toBe(2);
  expect(cloud.run(['sync'])).toMatchObject({ status: 1, stderr: expect.stringContaining('--key') });

  git('update-ref', '-d', 'refs/heads/needs');
  agePushes(desk);
  desk.ok(['sync', '--refill']);
  cloud.ok(['peer', 'add', target, '--key', key]);
  expect([idsOn(cloud), commits()]).toEqual([[first.id, second.id, third.id].sort(), 2]);
});

test.each([
  ['.local/state/needs/keys', 0o000],
  ['.cache/needs/stores', 0o500],
  ['.local/state/needs/pushes', 0o500],
])('an agent that may not use %s pushes nothing, makes no key, and says why', (folder, mode) => {
  const { boxes, git, target } = unlinkedFleet('desk');
  const [desk] = boxes;
  desk.ok(['peer', 'add', target]);
  const [keys, tip] = [filesIn(keysOf(desk)), git('rev-parse', 'needs')];
  desk.add();
  desk.write(join(desk.home, '.gitconfig'), '[safe]\ndirectory = *\n');
  for (const cache of ['stores', 'code'])
    fs.rmSync(join(desk.home, '.cache/needs', cache), { recursive: true, force: true });
  fs.mkdirSync(join(desk.home, '.cache/needs/stores'));
  if (process.getuid() === 0) {
    const paths = fs.readdirSync(desk.home, { recursive: true }).map((path) => join(desk.home, path));
    for (const path of [desk.home, ...paths]) fs.lchownSync(path, 65534, 65534);
  }
  fs.chmodSync(join(desk.home, folder), mode);
  const asAgent = { session: 's1', env: { NODE_OPTIONS: `--require ${join(ROOT, 'test/support/unprivileged.cjs')}` } };
  const [synced, defaults] = [desk.run(['sync'], asAgent), desk.run(['defaults', '--json'], asAgent)];
  fs.chmodSync(join(desk.home, folder), 0o700);
  expect(synced).toMatchObject({ status: 1, stderr: expect.stringContaining('in a sandbox') });
  expect(defaults.json.unreachable).toEqual([target]);
  expect([filesIn(keysOf(desk)), git('rev-parse', 'needs')]).toEqual([keys, tip]);
});
