import { spawn } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { afterAll, beforeAll } from 'vitest';
import { ROOT, until, which } from '../support/sandbox';
import { CLIENTS, clientPrograms } from './clients';

export const HOME = '/home/tester';
export const PROJECT = `${HOME}/project`;
/** Outside the project, so that only set-up lets a sandbox write there. Both names need quoting. */
export const STORE = `${HOME}/the person's store`;
const NEEDS = "/opt/needs' home";

const ENV = {
  HOME,
  USER: 'tester',
  SHELL: '/bin/bash',
  PATH: '/opt/bin:/usr/bin:/bin',
  LANG: 'C.UTF-8',
  TERM: 'xterm',
};
const ETC = {
  passwd: `tester:x:1000:1000::${HOME}:/bin/bash\n`,
  group: 'tester:x:1000:\n',
  hosts: '127.0.0.1 localhost\n',
};

function furnish(root) {
  for (const folder of [PROJECT, '/etc', '/opt/bin']) fs.mkdirSync(root + folder, { recursive: true });
  for (const [name, text] of Object.entries(ETC)) fs.writeFileSync(join(root, 'etc', name), text);
  for (const folder of ['bin', 'dist']) fs.cpSync(join(ROOT, folder), join(root, NEEDS, folder), { recursive: true });
  fs.cpSync(join(ROOT, 'test/agents/inside'), join(root, 'opt/inside'), { recursive: true });
  fs.symlinkSync(`${NEEDS}/bin/needs.js`, join(root, 'opt/bin/needs'));
  for (const [name, path] of Object.entries(clientPrograms())) {
    fs.symlinkSync(`/opt/clients/${path}`, join(root, 'opt/bin', name));
  }
}

/** A file system of the scratch folder and the system's programs: no real home, /etc, /tmp or /usr/local. */
function mounts(root) {
  const system = ['/usr', '/bin', '/sbin', '/lib', '/lib64', '/etc/alternatives', '/etc/ld.so.cache'];
  // Copilot CLI does not start without a bundle of certificates.
  system.push('/etc/ssl/certs/ca-certificates.crt');
  return [
    ['--bind', root, '/'],
    ...system.map((path) => ['--ro-bind-try', path, path]),
    ['--tmpfs', '/usr/local'],
    ['--tmpfs', '/tmp'],
    ['--dev', '/dev'],
    // The new namespace's own. Bubblewrap's would be partly covered, and the clients' sandboxes could not nest in it.
    ['--bind', '/proc', '/proc'],
    ['--ro-bind', join(ROOT, 'node_modules'), `${NEEDS}/node_modules`],
    ['--ro-bind', CLIENTS, '/opt/clients'],
    ['--ro-bind', process.execPath, '/opt/bin/node'],
  ].flat();
}

/** There is no way round this: where the kernel refuses a namespace, no client runs. */
function isolated(root) {
  const missing = ['unshare', 'ip', 'bwrap', 'tmux', 'socat'].filter((program) => !which(program));
  if (missing.length > 0) throw new Error(`These tests need ${missing.join(', ')} on the PATH.`);
  const namespaces = ['--map-root-user', '--net', '--ipc', '--pid', '--mount-proc', '--kill-child'];
  const user = ['--unshare-user', '--uid', '1000', '--gid', '1000', '--chdir', PROJECT];
  const variables = Object.entries(ENV).map(([name, value]) => `${name}=${value}`);
  const inside = [...mounts(root), ...user, '/usr/bin/env', '-i', ...variables, 'node', '/opt/inside/main.mjs'];
  const script = 'ip link set lo up && exec bwrap "$@"';
  return spawn('unshare', [...namespaces, 'sh', '-c', script, 'sh', ...inside], { env: { PATH: process.env.PATH } });
}

/** A machine with nothing on it but `needs`, the clients and a mock model on loopback. */
export class Machine {
  /** Added to the environment of all that runs on it. */
  env = {};

  async start() {
    this.root = fs.mkdtempSync(join(tmpdir(), 'needs-machine-'));
    furnish(this.root);
    this.child = isolated(this.root);
    this.stderr = '';
    this.child.stderr.on('data', (text) => {
      this.stderr += text;
    });
    this.child.stdin.on('error', () => {});
    this.closed = new Promise((done) => this.child.on('close', done));
    this.answers = createInterface({ input: this.child.stdout })[Symbol.asyncIterator]();
    const { url, interfaces, pid } = await this.call('describe');
    if (interfaces.join() !== 'lo' || pid > 20) throw new Error('The machine is not isolated.');
    this.modelUrl = url;
  }

  async call(...call) {
    this.child.stdin.write(`${JSON.stringify(call)}\n`);
    const { value } = await this.answers.next();
    if (value === undefined) throw new Error(`The isolated machine is not running. ${this.stderr}`);
    return JSON.parse(value);
  }

  async ok(program, args) {
    const { status, stdout, stderr } = await this.call('run', program, args, this.env);
    if (status !== 0) throw new Error(`${program} ${args.join(' ')}: ${status}\n${stderr}${stdout}`);
    return stdout;
  }

  /** As the person, in a terminal of their own. */
  async needs(...args) {
    return JSON.parse((await this.call('run', 'needs', [...args, '--dir', STORE, '--json'], this.env)).stdout);
  }

  write(path, text) {
    fs.mkdirSync(dirname(this.root + path), { recursive: true });
    fs.writeFileSync(this.root + path, text);
  }

  tmux(...args) {
    return this.ok('tmux', ['-u', '-f', '/dev/null', '-S', '/tmp/tmux.sock', ...args]);
  }

  /** Starts a client in the one pane. */
  open(command) {
    return this.tmux('new-session', '-d', '-s', 'agent', '-x', '140', '-y', '50', `${command}; sleep 600`);
  }

  screen() {
    return this.tmux('capture-pane', '-p', '-t', 'agent');
  }

  keys(...keys) {
    return this.tmux('send-keys', '-t', 'agent', ...keys);
  }

  /** Polls for something, and shows the screen and the fleet if it never comes. */
  async until(look, what) {
    const slowly = async () => (await look()) || pause(250);
    try {
      return await until(slowly, what);
    } catch (error) {
      const [{ sessions }, { checks }] = [await this.needs('status'), await this.needs('doctor')];
      const seen = { sessions, failures: checks.filter(({ name }) => name === 'failures') };
      throw new Error(`${error.message}\n${(await this.screen()).trimEnd()}\n${JSON.stringify(seen, null, 1)}`);
    }
  }

  see(pattern) {
    return this.until(async () => pattern.exec(await this.screen()), `${pattern} on the screen`);
  }

  /** A dialog takes no keys for a moment, and an Enter that follows text at once is taken for part of a paste. */
  async choose(pattern, ...keys) {
    await this.see(pattern);
    await pause(1000);
    await this.keys(...keys);
  }

  async prompt(text) {
    await this.keys('-l', text);
    await this.choose(new RegExp(text), 'Enter');
  }

  /** The status, once one of its sessions has these fields. */
  session(fields) {
    const fits = (session) => Object.entries(fields).every(([key, value]) => session[key] === value);
    return this.until(
      async () => {
        const status = await this.needs('status');
        return status.sessions.some(fits) && { status, session: status.sessions.find(fits) };
      },
      `a session with ${JSON.stringify(fields)}`,
    );
  }

  async stop() {
    this.child?.stdin.end();
    await this.closed;
    fs.rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** A machine for the tests of one group. */
export function machineFor(prepare) {
  const machine = new Machine();
  beforeAll(async () => {
    await machine.start();
    await prepare();
  });
  afterAll(() => machine.stop());
  return machine;
}

export function pause(ms) {
  return new Promise((wake) => setTimeout(wake, ms));
}
