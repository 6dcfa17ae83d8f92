import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { agePushes, fleet, idsOn } from '../support/git-remote';
import { filesIn } from '../support/sandbox';

const DEFAULTS = `[init]
defaultBranch = needs
templateDir = ~/template
defaultObjectFormat = sha256
defaultRefFormat = reftable
[core]
hooksPath = ~/template/hooks
autocrlf = true
attributesFile = ~/attributes
abbrev = 4
bare = false
ignoreCase = true
[commit]
gpgSign = true
[push]
gpgSign = true
pushOption = ci.skip
default = nonsense
[fetch]
prune = true
negotiationAlgorithm = nonsense
[transfer]
hideRefs = refs/heads
[receive]
maxInputSize = 1
[safe]
bareRepository = explicit
[protocol]
allow = never
[gc]
auto = 1
pruneExpire = now
[log]
showSignature = true
[diff]
orderFile = /nowhere
[grep]
patternType = fixed
[i18n]
logOutputEncoding = UTF-16
[color]
ui = always
`;

test("an ask goes one way and its ruling the other, byte for byte, whatever the person's git defaults", () => {
  const { boxes, git } = fleet('desk', 'cloud');
  const [desk, cloud] = boxes;
  cloud.git('init', '--quiet');
  for (const hook of ['pre-push', 'pre-receive', 'reference-transaction'])
    fs.chmodSync(cloud.write(join(cloud.home, 'template/hooks', hook), '#!/bin/sh\nexit 1\n'), 0o755);
  cloud.write(join(cloud.home, 'attributes'), '* text eol=crlf\n');
  const { id } = cloud.add();
  const before = filesIn(cloud.project);
  Object.assign(cloud.env, {
    GIT_CONFIG_GLOBAL: cloud.write(join(cloud.home, '.gitconfig'), DEFAULTS),
    GIT_CONFIG_PARAMETERS: "'push.gpgsign'='true'",
    GIT_DIR: join(cloud.project, '.git'),
    GIT_INDEX_FILE: join(cloud.project, 'index'),
    GIT_DEFAULT_HASH: 'sha256',
    GIT_NAMESPACE: 'other',
    GIT_ALLOW_PROTOCOL: 'https',
    GIT_SHALLOW_FILE: join(cloud.home, 'attributes'),
    LANGUAGE: 'de',
  });
  for (const box of [cloud, desk]) box.ok(['sync']);
  desk.ok(['rule', id, 'n']);
  for (const box of [desk, cloud]) box.ok(['sync']);
  expect(filesIn(join(cloud.store, 'rulings'))).toEqual(filesIn(join(desk.store, 'rulings')));
  expect(cloud.json(['wait', id], { session: 's1' }).ruling.key).toBe('n');
  expect([git('branch', '--list'), filesIn(cloud.project)]).toEqual(['needs', before]);
});

test('the clone takes the kind of hash that the remote has', () => {
  const { boxes, remote, git } = fleet('desk', 'cloud');
  fs.rmSync(remote, { recursive: true });
  git('init', '--quiet', '--bare', '--object-format=sha256');
  const { id } = boxes[0].add();
  for (const box of [...boxes, ...boxes]) box.ok(['sync']);
  expect(idsOn(boxes[1])).toEqual([id]);
});

test.runIf(process.getuid() === 0)("a remote of another user's needs the person's safe.directory", () => {
  const { boxes, remote } = fleet('desk');
  const [desk] = boxes;
  desk.add();
  fs.chownSync(remote, 12345, 12345);
  expect(desk.run(['sync']).stderr).toContain('dubious ownership');
  desk.git('config', '--global', 'safe.directory', remote);
  desk.ok(['sync']);
});

/** The folder that has a machine's clone and mirror. */
function cloneOf(box) {
  const cache = join(box.home, '.cache/needs/stores');
  const head = Object.keys(filesIn(cache)).find((file) => file.endsWith('clone.git/HEAD'));
  return dirname(dirname(join(cache, head)));
}

/** Changes each file or folder of the clone and the mirror whose path matches. */
function damage(box, pattern, change) {
  const folder = cloneOf(box);
  const names = ['', ...fs.readdirSync(folder, { recursive: true })].filter((name) => pattern.test(name));
  expect(names).not.toEqual([]);
  for (const path of names.map((name) => join(folder, name))) {
    expect(path.startsWith(`${box.home}/.cache/needs/stores/`)).toBe(true);
    change(path);
  }
}

const remove = (path) => fs.rmSync(path, { recursive: true });
const toFile = (text) => (path) => {
  remove(path);
  fs.writeFileSync(path, text);
};
const toFolder = (path) => {
  remove(path);
  fs.mkdirSync(path);
};
const OBJECTS = /objects\/\w\w\/\w+$/;
const RECORDS = /^mirror\/(needs|rulings)\/.*yaml$/;
const DAMAGES = {
  'an emptied HEAD': [/git\/HEAD$/, toFile('')],
  'a broken config': [/git\/config$/, toFile('[core')],
  'a config that leads elsewhere': [/git\/config$/, (path) => fs.appendFileSync(path, '[url "/x"]\ninsteadOf = /\n')],
  'emptied refs': [/refs\/.*\/(needs|draft)$/, toFile('')],
  'a ref to nothing': [/peer\/needs$/, toFile(`${'1'.repeat(40)}\n`)],
  'a lock of a killed git': [/peer\/needs$/, (path) => fs.writeFileSync(`${path}.lock`, '')],
  'broken packed refs': [/^clone.git$/, (path) => fs.writeFileSync(`${path}/packed-refs`, 'x')],
  'no refs folder': [/git\/refs$/, remove],
  'a folder for FETCH_HEAD': [/FETCH_HEAD$/, toFolder],
  'emptied objects': [OBJECTS, toFile('')],
  'lost objects': [OBJECTS, remove],
  'a file for the objects': [/git\/objects$/, toFile('')],
  'a file for it all': [/^$/, toFile('')],
  'a file for its lock': [/^$/, (path) => fs.writeFileSync(`${path}.lock`, '')],
  'lost records in the mirror': [RECORDS, remove],
  'half a record in the mirror': [RECORDS, toFile('half a rec')],
  'an edit in the mirror': [
    /^mirror\/needs\/./,
    (path) => toFile(fs.readFileSync(path, 'utf8').replace('Keep', 'X'))(path),
  ],
  'a stray file in the mirror': [/^mirror\/needs$/, (path) => fs.writeFileSync(`${path}/draft.yaml`, '[')],
  'a file for a folder of the mirror': [/^mirror\/needs$/, toFile('')],
  "a folder for the mirror's state": [/^mirror-state$/, toFolder],
};

test.each(Object.keys(DAMAGES))('the next sync mends %s, and loses nothing', (name) => {
  const { boxes } = fleet('desk', 'cloud');
  const [desk, cloud] = boxes;
  const { id } = desk.add();
  desk.ok(['rule', id, 'n']);
  desk.ok(['sync']);
  cloud.add({ title: 'First?' });
  cloud.ok(['sync']);
  // So that the mirror has records which the store lacks.
  for (const folder of ['needs', 'rulings']) fs.renameSync(join(cloud.store, folder), join(cloud.home, folder));
  damage(cloud, ...DAMAGES[name]);
  desk.add({ title: 'From the desk?' });
  desk.ok(['sync']);
  cloud.add({ title: 'From the cloud?' });
  expect(cloud.json(['sync'])).toMatchObject({ unreadable: [], setAside: [], conflicts: [] });
  desk.ok(['sync']);
  expect(idsOn(cloud)).toHaveLength(3);
  expect(idsOn(desk)).toEqual(idsOn(cloud));
  expect(cloud.json(['show', id])).toMatchObject({ title: 'Keep sessions in Redis?', ruling: { key: 'n' } });
});

test('an object that has the content of another is not taken for a fault of the remote', () => {
  const { boxes, git } = fleet('desk', 'cloud');
  const [desk, cloud] = boxes;
  const { id } = desk.add();
  for (const box of [desk, cloud]) box.ok(['sync']);
  const [one, other] = git('ls-tree', '-r', '--object-only', 'needs').split('\n');
  const bytes = fs.readFileSync(join(cloneOf(cloud), 'clone.git/objects', other.slice(0, 2), other.slice(2)));
  damage(cloud, new RegExp(`${one.slice(2)}$`), toFile(bytes));
  damage(cloud, /^mirror$/, remove);
  expect(cloud.json(['sync']).unreadable).toEqual([]);
  expect(idsOn(cloud)).toEqual([id]);
});

test.each(['an emptied HEAD', 'lost objects'])('a branch that was set back is still found out after %s', (name) => {
  const { boxes, git } = fleet('desk');
  const [desk] = boxes;
  for (const title of ['One?', 'Two?', 'Three?']) {
    desk.add({ title });
    desk.ok(['sync']);
  }
  git('update-ref', 'refs/heads/needs', 'needs~1');
  damage(desk, ...DAMAGES[name]);
  expect(desk.run(['sync']).stderr).toContain('was changed by somebody without the key');
  agePushes(desk);
  desk.ok(['sync', '--refill']);
  desk.ok(['sync']);
});
