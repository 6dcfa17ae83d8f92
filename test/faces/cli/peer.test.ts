import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { paired } from '../../support/proof';
import { sandbox } from '../../support/sandbox';

const configOf = (box) => join(box.home, '.config/needs/config.yaml');
const targets = (box) => box.json(['peer', 'list']).peers.map(({ target }) => target);

test('a folder that exists is a folder whatever its name, and the config keeps its comments', () => {
  const box = sandbox();
  const { id } = box.add();
  const folder = join(box.project, 'me@gpu1:store');
  mkdirSync(folder);
  box.write(configOf(box), '# mine\nhost:   desk # short\n');
  expect(box.json(['peer', 'add', 'me@gpu1:store'])).toMatchObject({ target: folder, added: true, trusted: false });
  expect(existsSync(join(folder, `needs/${id}.yaml`))).toBe(true);
  expect(box.json(['peer', 'add', folder]).added).toBe(false);
  expect(box.json(['peer', 'list']).peers).toMatchObject([
    { target: folder, live: false, lastSuccess: expect.any(String), lastFailure: null },
  ]);
  box.ok(['peer', 'remove', 'me@gpu1:store']);
  expect(box.read(configOf(box))).toBe('# mine\nhost:   desk # short\npeers: []\n');
  expect(box.run(['peer', 'remove', folder]).status).toBe(4);
});

test('each way to type a target is read as its kind', () => {
  const box = sandbox();
  box.configure({ peers: ['~/project/unmounted', 'ssh://gpu2?command=/opt/needs'] });
  const typed = {
    gpu1: 'ssh://gpu1',
    gpu2: 'ssh://gpu2?command=/opt/needs',
    'me@gpu1:my store': 'ssh://me@gpu1/~/my%20store',
    'gpu1:/srv/needs': 'ssh://gpu1/srv/needs',
    'ssh://me@gpu1:2222/path': 'ssh://me@gpu1:2222/path',
    'git+./remote': `git+${box.project}/remote`,
    './gpu1': `${box.project}/gpu1`,
    'a/b:c': `${box.project}/a/b:c`,
    unmounted: `${box.project}/unmounted`,
  };
  const { peers } = box.run(['sync', '--dry-run', '--json', ...Object.keys(typed)]).json;
  expect(peers.map(({ dir }) => dir)).toEqual(Object.values(typed));
});

test('a bad target, a peer that is away and an agent all leave the config alone', () => {
  const box = sandbox();
  const add = (args, options) => box.run(['peer', 'add', ...args], options);
  expect(add(['git@example.invalid:me/store.git'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('git+'),
  });
  expect(add(['ssh://-v']).status).toBe(2);
  expect(add(['.', '--trust-back']).status).toBe(2);
  expect(add(['./missing']).status).toBe(1);
  expect(add(['.'], { session: 's1' }).status).toBe(3);
  expect(existsSync(configOf(box))).toBe(false);
  box.configure({ peers: ['ssh://gpu1/a', 'ssh://gpu1/b', 'ssh://me@gpu2:2222/a'] });
  expect(box.run(['peer', 'remove', 'gpu2'], { session: 's1' }).status).toBe(3);
  expect(box.run(['peer', 'remove', 'gpu1', '--json']).json.error.code).toBe('ambiguous');
  box.ok(['peer', 'remove', 'gpu2']);
  expect(targets(box)).toEqual(['ssh://gpu1/a', 'ssh://gpu1/b']);
});

test('with no link, wait fetches a ruling from a git peer by itself', async () => {
  const [desk, laptop] = paired(sandbox(), sandbox({ host: 'laptop' }));
  desk.git('init', '-q', '--bare', 'remote');
  const { id } = desk.add();
  const { key } = desk.json(['peer', 'add', 'git+./remote']);
  laptop.ok(['peer', 'add', `git+${desk.project}/remote`, '--key', key]);
  laptop.ok(['rule', id, 'y']);
  laptop.ok(['sync']);
  expect(desk.json(['wait', id, '--timeout', '40s'], { session: 's1' }).status).toBe('ruled');
});
