import { readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { topicNameOf } from '../../src/app/status/status';
import { tryProcessLock } from '../../src/system/state/folder';
import { machine } from '../faces/cli/machine-setup';
import { preloading } from '../support/records';
import { sandbox, until } from '../support/sandbox';

const REFUSED = { NODE_OPTIONS: preloading('ps-refused.cjs') };

test('where `ps` is refused, a link waits for a live one, and takes over from a killed one', async () => {
  const box = sandbox();
  const first = box.start(['link', '--json'], { env: REFUSED });
  await until(() => first.stdout.includes('no-peers'));
  const second = box.start(['link', '--json'], { env: REFUSED });
  expect(await until(() => second.stdout)).toContain('waiting');
  first.child.kill('SIGKILL');
  await until(() => second.stdout.includes('no-peers'));
});

test('the lock of an owner in another container holds until it is no longer renewed', () => {
  const { home, env } = sandbox();
  const lock = join(home, 'lock');
  const release = tryProcessLock(lock, env);
  const token = join(lock, readdirSync(lock)[0]);
  writeFileSync(token, JSON.stringify({ ...JSON.parse(readFileSync(token, 'utf8')), namespace: 'pid:[1]' }));
  expect(tryProcessLock(lock, env)).toBeUndefined();
  const past = new Date(Date.now() - 120_000);
  utimesSync(token, past, past);
  const next = tryProcessLock(lock, env);
  expect(next).toBeDefined();
  release();
  next();
});

test('on macOS, a peer with no route names the setting for the local network', () => {
  const box = machine({ env: { NODE_OPTIONS: preloading('as-macos.cjs') } });
  box.program('ssh', 'echo "ssh: connect to host gpu1 port 22: No route to host" >&2; exit 255');
  box.configure({ peers: ['ssh://gpu1'] });
  box.add();
  box.run(['sync']);
  for (const args of [['status'], ['peer', 'list'], ['doctor']]) {
    const { stdout, stderr } = box.run(args);
    expect(stdout + stderr).toContain('Privacy & Security > Local Network');
  }
});

test("a login is no part of a topic's published name", () => {
  const nameOf = (url) => topicNameOf({ notify: { ntfy: { url } } });
  expect(nameOf('https://me:secret@example.invalid/fleet')).toBe(nameOf('https://example.invalid/fleet'));
});
