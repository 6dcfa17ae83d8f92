import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fleet } from '../support/git-remote';
import { preloading } from '../support/records';
import { sandbox, until } from '../support/sandbox';

const has = (store, id) => fs.existsSync(join(store, `needs/${id}.yaml`));
const causes = (box) => box.json(['status']).blindSpots.map(({ cause }) => cause);
const HUNG = 'has not answered for 15 s';

function processesOn(path) {
  const table = execFileSync('ps', ['-A', '-ww', '-o', 'args='], { encoding: 'utf8' });
  return table.split('\n').filter((line) => line.includes(path));
}

function folderIn(box, name) {
  fs.mkdirSync(join(box.home, name));
  return join(box.home, name);
}

function withHungFolder() {
  const desk = sandbox();
  const hung = folderIn(desk, 'hung');
  const flag = desk.write('hangs', '');
  Object.assign(desk.env, { NODE_OPTIONS: preloading('hang-below.cjs'), HANG_BELOW: hung, HANG_WHILE: flag });
  return { desk, hung, mend: () => fs.rmSync(flag) };
}

/** Opening a FIFO blocks until somebody writes to it. */
function withHungRemote(file) {
  const { boxes, remote, target, git } = fleet('desk', 'cloud');
  const [desk, cloud] = boxes;
  cloud.add({ title: 'From the cloud?' });
  cloud.ok(['sync']);
  const path = join(remote, file(git));
  fs.renameSync(path, `${path}.kept`);
  execFileSync('mkfifo', [path]);
  return { desk, hung: target, mend: () => fs.renameSync(`${path}.kept`, path) };
}

const blobOf = (git) => git('ls-tree', '-r', '--object-only', 'needs').replace(/^(..)(\w*).*/s, 'objects/$1/$2');

test('a folder or a git remote that hangs fails, is a blind spot, holds up no other peer, and leaves no process', async () => {
  const cases = [withHungFolder(), withHungRemote(() => 'HEAD'), withHungRemote(blobOf)];
  const check = async ({ desk, hung, mend }) => {
    const sound = folderIn(desk, 'sound');
    desk.configure({ peers: [hung, sound] });
    const { id } = desk.add();
    const commands = ['sync', 'tick', ...(hung.startsWith('git+') ? [] : ['doctor'])];
    for (const { status, stdout, stderr } of await Promise.all(commands.map((name) => desk.start([name]).done)))
      expect([status, stdout + stderr]).toEqual([1, expect.stringContaining(HUNG)]);
    expect([has(sound, id), causes(desk)]).toEqual([true, ['peer-unreachable']]);
    await until(() => processesOn(hung.replace('git+', '')).length === 0);
    mend();
    desk.ok(['sync']);
    expect(causes(desk)).toEqual([]);
  };
  await Promise.all(cases.map(check));
});

test('a sync that is killed takes its hanging child along', async () => {
  const { desk, hung } = withHungFolder();
  desk.configure({ peers: [hung] });
  const { child } = desk.start(['sync']);
  await until(() => processesOn(hung).length > 1);
  child.kill('SIGKILL');
  await until(() => processesOn(hung).length === 0);
});

test('the link tells of a lone folder that hangs, and nothing more is started while the mount holds a killed process', async () => {
  const { desk, hung, mend } = withHungFolder();
  desk.configure({ peers: [hung] });
  const { id } = desk.add();
  const link = desk.start(['link']);
  const table = () => execFileSync('ps', ['-A', '-ww', '-o', 'pgid=,args='], { encoding: 'utf8' }).split('\n');
  const group = Number.parseInt(await until(() => table().find((line) => line.includes(`--only=${hung}`))), 10);
  // Only a real mount can hold a killed process, so `ps` just says that it does.
  const ps = join(desk.bin, 'ps');
  fs.rmSync(ps);
  fs.writeFileSync(ps, `#!/bin/sh\necho ' ${group} Dsl'\n`, { mode: 0o755 });
  await until(() => link.stdout.includes(HUNG));
  mend();
  expect([desk.run(['sync']).stderr, has(hung, id)]).toEqual([expect.stringContaining(HUNG), false]);
  fs.writeFileSync(ps, '#!/bin/sh\n');
  await until(() => link.stdout.includes('is live'));
  expect([has(hung, id), causes(desk)]).toEqual([true, []]);
});

test('a folder that is only slow is not given up', async () => {
  const desk = sandbox();
  const slow = folderIn(desk, 'slow');
  const { id } = desk.add();
  const preload = desk.write(
    'slow.cjs',
    `const fs = require('node:fs');
    const look = fs.lstatSync;
    let delays = 17;
    fs.lstatSync = (path, ...rest) => {
      if (path.startsWith(${JSON.stringify(slow)}) && delays-- > 0) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1000);
      return look(path, ...rest);
    };`,
  );
  const { status } = await desk.start(['sync', slow], { env: { NODE_OPTIONS: `--require ${preload}` } }).done;
  expect([status, has(slow, id)]).toEqual([0, true]);
});
