import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ASK, permission, prompt, stop } from '../faces/hook/events';
import { anAsk, filesIn, NEEDS, sandbox, which } from '../support/sandbox';

/** A small disk that only its own mount namespace sees. It needs Linux, `unshare` and `nsenter`. */
async function smallDisk(box) {
  const folder = join(box.home, 'disk');
  mkdirSync(folder);
  const asRoot = process.getuid() === 0;
  const script = 'mount -t tmpfs -o size=256k,nr_inodes=200 tmpfs "$0" && echo mounted && read end';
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

test.each([
  ['the state folder is on it too', 0, 'disk/state', true],
  ['it has one inode left, which is too few for a write', 1, 'disk/state', true],
  ['the session is new', 0, 'disk/state', false],
  ['the state folder is elsewhere', 0, 'state', true],
])('a question on a disk with no inodes is a blind spot, also once some are freed, where %s', async (...row) => {
  const [, spare, state, isKnown] = row;
  const box = sandbox({ store: 'disk/store' });
  box.env.XDG_STATE_HOME = join(box.home, state);
  const { seen, needs } = await smallDisk(box);
  const hook = (event, session_id = 's1') => {
    const [input, env] = [JSON.stringify({ session_id, ...event }), { CLAUDE_PID: String(process.pid) }];
    expect(needs(['hook', 'claude'], { input, env })).toMatchObject({ status: 0, stderr: '' });
  };
  const causes = () => JSON.parse(needs(['status', '--json']).stdout).blindSpots.map(({ cause }) => cause);
  hook(prompt(), isKnown ? 's1' : 'other');
  expect(causes()).toEqual([]);

  const ballast = join(seen, 'ballast');
  mkdirSync(ballast);
  expect(() => {
    for (let count = 0; count < 200; count++) writeFileSync(join(ballast, String(count)), '');
  }).toThrow('ENOSPC');
  if (spare) rmSync(join(ballast, '0'));
  else expect(causes()).toEqual(['disk-full']);
  hook(permission());
  hook(stop(ASK));
  expect(causes()).toContain('event-lost');
  rmSync(ballast, { recursive: true });
  expect(new Set(causes())).toEqual(new Set(['event-lost']));
  needs(['dismiss', 'lost-events']);
  expect(causes()).toEqual([]);
});
