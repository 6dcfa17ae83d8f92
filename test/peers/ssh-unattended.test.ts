import { spawn } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { GIT_KEY } from '../support/git-remote';
import { sandbox, until } from '../support/sandbox';
import { sshd } from '../support/sshd';

/** A laptop that shares its ssh connections, and has an askpass. `way` is how it gets to gpu1. */
async function laptopWith(carrier, way = '', { knowsJump = true } = {}) {
  const [laptop, gpu1, jump] = ['laptop', 'gpu1', 'jump'].map((host) => sandbox({ host }));
  (await sshd(gpu1, { env: { PATH: `${gpu1.bin}:${gpu1.git('--exec-path').trim()}` } })).admit(laptop);
  (await sshd(jump)).admit(laptop, { isKnown: knowsJump });
  const ssh = join(laptop.home, '.ssh');
  laptop.write(join(ssh, 'all.host'), `ControlMaster auto\nControlPath ${ssh}/%p\nHost gpu1\n  ${way}\n`);
  const asked = join(laptop.home, 'asked');
  const askpass = laptop.write('askpass', `#!/bin/sh\ntouch '${asked}'\necho yes\n`);
  fs.chmodSync(askpass, 0o755);
  Object.assign(laptop.env, { DISPLAY: ':0', SSH_ASKPASS: askpass, SSH_ASKPASS_REQUIRE: 'force' });
  gpu1.git('init', '--quiet', '--bare');
  laptop.env.NEEDS_GIT_KEY = GIT_KEY;
  laptop.add();

  const masterFor = async (host) => {
    const sockets = () => fs.readdirSync(ssh).filter((name) => /^\d+$/.test(name)).length;
    const before = sockets();
    const master = spawn(join(laptop.bin, 'ssh'), ['-N', host], { env: laptop.env, stdio: 'ignore' });
    onTestFinished(() => void master.kill('SIGKILL'));
    await until(() => sockets() > before);
    return master;
  };
  const target = carrier === 'git' ? `git+gpu1:${gpu1.project}` : 'gpu1';
  return { laptop, ssh, target, masterFor, wasAsked: () => fs.existsSync(asked) };
}

async function expectLinked(laptop, target) {
  laptop.ok(['peer', 'add', target]);
  const link = laptop.start(['link']);
  await until(() => link.stdout !== '');
  expect(link.stdout).toContain('is live');
}

const JUMPS = ['ProxyJump jump', 'ProxyCommand ssh -W %h:%p jump'];

describe.each(['ssh', 'git'])('over %s', (carrier) => {
  test.each(['', ...JUMPS])("the person's dead masters are passed by and left alone, with %j", async (way) => {
    const { laptop, target, masterFor } = await laptopWith(carrier, way);
    const masters = [await masterFor('jump'), await masterFor('gpu1')];
    for (const master of masters) master.kill('SIGSTOP');
    await expectLinked(laptop, target);
    expect(masters.map(({ exitCode, signalCode }) => exitCode ?? signalCode)).toEqual([null, null]);
  });

  test('a live master serves a host that lets no key in', async () => {
    const { laptop, ssh, target, masterFor } = await laptopWith(carrier);
    await masterFor('gpu1');
    fs.rmSync(join(ssh, 'id'));
    await expectLinked(laptop, target);
  });

  test.each([...JUMPS, "ProxyCommand sh -c 'ssh -W %h:%p jump'"])('%s asks nothing', async (way) => {
    const { laptop, target, wasAsked } = await laptopWith(carrier, way, { knowsJump: false });
    for (const command of [['sync'], ['peer', 'add']]) {
      const { status, stderr } = laptop.run([...command, target]);
      expect([status, stderr]).toEqual([1, expect.stringContaining('Host key verification failed')]);
    }
    expect(wasAsked()).toBe(false);
  });
});

test("git goes by the person's insteadOf and ssh command", async () => {
  const { laptop, target, masterFor } = await laptopWith('git');
  (await masterFor('gpu1')).kill('SIGSTOP');
  fs.mkdirSync(join(laptop.home, 'my bin'));
  fs.renameSync(join(laptop.bin, 'ssh'), join(laptop.home, 'my bin/ssh'));
  laptop.git('config', '--global', 'core.sshCommand', `'${laptop.home}/my bin/ssh'`);
  laptop.git('config', '--global', `url.${target.slice('git+'.length)}.insteadOf`, 'work:store');
  await expectLinked(laptop, 'git+work:store');
});
