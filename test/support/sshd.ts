import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { type Sandbox, until, which } from './sandbox';

const quoted = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;

export interface SshdOptions {
  /** Shell text that runs whatever the client asks for, as `command=` in `authorized_keys`. */
  forcedCommand?: string;
  /** Laid over the sandbox's environment, for sessions alone. `undefined` takes a variable out. */
  env?: Record<string, string | undefined>;
  /** Shell text that each session runs first, as a start-up file would. */
  before?: string;
  /** The account's login shell, by name, which then reads its own start-up files. */
  shell?: string;
}

export interface AdmitOptions {
  /** The client's name for the server. The default is the server's host name. */
  alias?: string;
  /** Where the client connects, if not to the server itself: a relay that delays or cuts the connection. */
  port?: number;
  /** Whether the client already knows the server's host key. */
  isKnown?: boolean;
}

function program(name: string): string {
  const path = which(name) ?? `/usr/sbin/${name}`;
  if (!fs.existsSync(path)) throw new Error(`This test needs ${name}.`);
  return path;
}

/** Makes the key unless it is there, and gives its public half. */
function keyAt(file: string): string {
  if (!fs.existsSync(file))
    execFileSync(program('ssh-keygen'), ['-q', '-t', 'ed25519', '-N', '', '-C', '', '-f', file]);
  return fs.readFileSync(`${file}.pub`, 'utf8').trim();
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** ssh finds `~/.ssh` through the account and not through HOME, so the sandbox's `ssh` names its own config. */
function giveSsh(client: Sandbox): string {
  const folder = join(client.home, '.ssh');
  if (fs.existsSync(join(folder, 'id'))) return folder;
  client.write(
    join(folder, 'config'),
    `IdentityFile "${folder}/id"
IdentitiesOnly yes
IdentityAgent none
UserKnownHostsFile "${folder}/known_hosts"
GlobalKnownHostsFile /dev/null
UpdateHostKeys no
KexAlgorithms curve25519-sha256
Include "${folder}/*.host"
Host *
  HostName 127.0.0.1
`,
  );
  const script = `#!/bin/sh\nexec ${quoted(program('ssh'))} -F ${quoted(join(folder, 'config'))} "$@"\n`;
  fs.writeFileSync(join(client.bin, 'ssh'), script, { mode: 0o700 });
  return folder;
}

/** A real `sshd` on loopback, whose sessions get one sandbox's home and environment. It logs in the current user. */
export class Sshd {
  readonly user = userInfo().username;
  port = 0;
  log = '';
  private readonly folder: string;
  private readonly hostKey: string;
  private child: ChildProcess | undefined;

  constructor(
    readonly box: Sandbox,
    options: SshdOptions = {},
  ) {
    this.folder = fs.mkdtempSync(join(box.home, 'sshd-'));
    this.hostKey = keyAt(join(this.folder, 'host-key'));
    this.configure(options);
  }

  /** Holds from the next session on. */
  configure({ forcedCommand, env, before = '', shell }: SshdOptions): void {
    const SHELL = shell ? program(shell) : '/bin/sh';
    const variables = Object.entries({ ...this.box.env, SHELL, USER: this.user, ...env });
    const words = variables.flatMap(([name, value]) => (value === undefined ? [] : quoted(`${name}=${value}`)));
    const command = forcedCommand
      ? `SSH_ORIGINAL_COMMAND="$SSH_ORIGINAL_COMMAND" /bin/sh -c ${quoted(`${before}\n${forcedCommand}`)}`
      : `${SHELL} -c ${quoted(`${before}\n`)}"\${SSH_ORIGINAL_COMMAND:-exec /bin/sh}"`;
    const passed = `SSH_CONNECTION="$SSH_CONNECTION" \${SSH_TTY:+SSH_TTY="$SSH_TTY" TERM="$TERM"}`;
    const script = `cd ${quoted(this.box.home)} && exec /usr/bin/env -i ${passed} ${words.join(' ')} ${command}\n`;
    fs.writeFileSync(join(this.folder, 'session'), script);
  }

  /** After `stop`, it listens on the same port again. */
  async start(): Promise<this> {
    // As root, sshd insists on the empty folder that its service would have made.
    if (process.getuid?.() === 0) fs.mkdirSync('/run/sshd', { recursive: true, mode: 0o755 });
    this.port ||= await freePort();
    const config = this.box.write(
      join(this.folder, 'config'),
      `ListenAddress 127.0.0.1:${this.port}
HostKey "${this.folder}/host-key"
AuthorizedKeysFile "${this.folder}/authorized_keys"
AllowUsers ${this.user}
AuthenticationMethods publickey
PidFile none
StrictModes no
UsePAM no
PermitUserRC no
PrintMotd no
PrintLastLog no
AllowAgentForwarding no
AllowStreamLocalForwarding no
AllowTcpForwarding local
PermitOpen 127.0.0.1:*
SetEnv "HOME=${this.folder}"
ForceCommand exec /bin/sh ${quoted(join(this.folder, 'session'))}
`,
    );
    const child = spawn(program('sshd'), ['-D', '-e', '-f', config], { env: {}, stdio: ['ignore', 'ignore', 'pipe'] });
    this.child = child;
    this.log = '';
    child.stderr.setEncoding('utf8').on('data', (text) => {
      this.log += text;
    });
    await until(() => this.log.includes('Server listening') || child.exitCode !== null, 'sshd starting');
    if (child.exitCode !== null) throw new Error(`sshd did not start: ${this.log}`);
    return this;
  }

  /** Puts an `ssh` on the client's PATH that reaches this server by its alias, and lets the client's key in. */
  admit(client: Sandbox, { alias = this.box.host, port = this.port, isKnown = true }: AdmitOptions = {}): this {
    const folder = giveSsh(client);
    fs.appendFileSync(join(this.folder, 'authorized_keys'), `${keyAt(join(folder, 'id'))}\n`);
    fs.writeFileSync(join(folder, `${alias}.host`), `Host ${alias}\n  Port ${port}\n`);
    if (isKnown) fs.appendFileSync(join(folder, 'known_hosts'), `[127.0.0.1]:${port} ${this.hostKey}\n`);
    return this;
  }

  /** The processes of its open sessions, parents first. Each is in a process group of its own. */
  sessionPids(): number[] {
    const table = execFileSync('ps', ['-A', '-o', 'pid=,ppid='], { encoding: 'utf8' });
    const rows = [...table.matchAll(/(\d+) +(\d+)/g)].map(([, pid, parent]) => [Number(pid), Number(parent)] as const);
    const below = (top: number): number[] =>
      rows.flatMap(([pid, parent]) => (parent === top ? [pid, ...below(pid)] : []));
    return this.child?.pid ? below(this.child.pid) : [];
  }

  signalSessions(signal: NodeJS.Signals): void {
    for (const pid of this.sessionPids()) {
      try {
        process.kill(pid, signal);
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
      }
    }
  }

  /** Ends the server and its sessions. */
  async stop(): Promise<void> {
    const { child } = this;
    if (!child || child.exitCode !== null) return;
    child.kill('SIGSTOP');
    this.signalSessions('SIGKILL');
    this.child = undefined;
    child.kill('SIGKILL');
    await once(child, 'exit');
  }
}

/** A server that lasts as long as the running test: `(await sshd(gpu1)).admit(laptop)`. */
export function sshd(box: Sandbox, options?: SshdOptions): Promise<Sshd> {
  const server = new Sshd(box, options);
  onTestFinished(() => server.stop());
  return server.start();
}
