import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { permission } from '../faces/hook/events';
import { anAsk, filesIn, NEEDS, sandbox, which } from '../support/sandbox';

/** A small disk that only its own mount namespace sees. It needs Linux, `unshare` and `nsenter`. */
async function smallDisk(box) {
  const folder = join(box.home, 'disk');
  mkdirSync(folder);
  const asRoot = process.getuid() === 0;
  const script = 'mount -t tmpfs -o size=256k tmpfs "$0" && echo mounted && read end';
  const holder = spawn('unshare', ['--mount', ...(asRoot ? [] : ['--map-root-user']), 'sh', '-c', script, folder]);
  onTestFinished(() => void holder.kill('SIGKILL'));
  const [said] = await Promise.race([once(holder.stdout, 'data'), once(holder.stderr, 'data')]);
  expect(String(said)).toBe('mounted\n');
  const enter = ['--target', String(holder.pid), '--mount', ...(asRoot ? [] : ['--user', '--preserve-credentials'])];
  const inside = (command, options) =>
    spawnSync(which('nsenter'), [...enter, `--wd=${box.project}`, ...command], { ...options, encoding: 'utf8' });
  return {
    seen: `/proc/${holder.pid}/root${folder}`,
    remount: (mode) => expect(inside(['mount', '-o', `remount,bind,${mode}`, folder]).status).toBe(0),
    needs: (args, { input, ...options } = {}) =>
      inside([process.execPath, NEEDS, ...args], { ...box.optionsFor(options), input }),
  };
}

test('on a disk that is really full, or mounted read-only, writes fail by name and nothing is damaged', async () => {
  const box = sandbox({ store: 'disk/store' });
  const { seen, remount, needs } = await smallDisk(box);
  const add = (title) => needs(['add', '--from', '-'], { session: 's1', input: JSON.stringify(anAsk({ title })) });
  const id = add('First?').stdout.trim();
  const before = filesIn(join(seen, 'store'));
  const writes = () => [
    add('Second?'),
    ...[
      ['rule', id, 'y'],
      ['board', 'put', 'plan', 'x'],
      ['substates', 'set', '--preset'],
    ].map((args) => needs(args)),
  ];
  const expectFailures = (reason) => {
    for (const result of writes()) expect(result).toMatchObject({ status: 1, stderr: expect.stringContaining(reason) });
    const input = JSON.stringify({ session_id: 's1', ...permission() });
    expect(needs(['hook', 'claude'], { input })).toMatchObject({ status: 0, stdout: '', stderr: '' });
    expect(needs(['status', '--short']).stdout).toMatch(/^1 needs you · \d unreadable · event lost/);
    expect(needs(['check']).status).toBe(0);
    const files = Object.entries(filesIn(join(seen, 'store')));
    // An ask that failed can leave its empty entry in its session's list.
    expect(Object.fromEntries(files.filter(([file]) => file in before || !file.startsWith('asks/')))).toEqual(before);
  };

  expect(() => writeFileSync(join(seen, 'ballast'), Buffer.alloc(2 ** 20))).toThrow('ENOSPC');
  expectFailures('The disk is full');
  rmSync(join(seen, 'ballast'));
  remount('ro');
  expectFailures('read-only');
  remount('rw');
  expect(writes().map(({ status }) => status)).toEqual([0, 0, 0, 0]);
});
