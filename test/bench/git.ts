// The link over git and over a folder: how soon a change arrives, what rest costs, and how the repository grows.
// It reads /proc, so it needs Linux.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ASK } from './generate';
import { Machine, median, scratch, tenthOpen, timed } from './harness';

const SIZE = Number(process.env.SIZE ?? 10_000);
/** `git`, `folder` or `growth`; all of them where none is named. */
const PARTS = process.argv.slice(2);
const NEEDS = resolve('bin/needs.js');
const REST_S = 30;
const ROUNDS = 5;

type Host = Record<'HOME' | 'NEEDS_HOST' | 'NEEDS_DIR', string>;

const git = (...args: string[]): string =>
  timed('git', { args: ['-c', 'user.name=bench', '-c', 'user.email=bench@localhost', ...args] }).stdout;
const needs = (env: object, args: string[], input = ''): string =>
  timed(process.execPath, { args: [NEEDS, ...args], input }, env).stdout;

function minutesLater(minutes: number): object {
  const TEST_NOW = new Date(Date.now() + minutes * 60_000).toISOString();
  return { TEST_NOW, NODE_OPTIONS: `--require ${resolve('test/release/clock.cjs')}` };
}

function hostWith(name: string, peer: string | undefined, records: string): Host {
  const home = join(scratch, name);
  mkdirSync(join(home, '.config/needs'), { recursive: true });
  writeFileSync(join(home, '.config/needs/config.yaml'), JSON.stringify({ peers: peer ? [peer] : [] }));
  cpSync(records, join(home, 'store'), { recursive: true });
  return { HOME: home, NEEDS_HOST: name, NEEDS_DIR: join(home, 'store') };
}

function ask(host: Host, number: number): string {
  const input = JSON.stringify({ ...ASK, title: `Page table ${number} by cursor?` });
  return JSON.parse(needs({ ...host, NEEDS_SESSION: 'agent' }, ['add', '--from', '-', '--json'], input)).id;
}

async function link(host: Host): Promise<ChildProcess> {
  const env = { PATH: '/usr/bin:/bin', ...host };
  const child = spawn(process.execPath, [NEEDS, 'link'], { env, stdio: ['ignore', 'pipe', 'inherit'] });
  process.prependListener('exit', () => child.kill('SIGKILL'));
  const [said] = await once(child.stdout, 'data');
  if (!String(said).includes('is live')) throw new Error(String(said));
  return child;
}

async function msUntil(isSo: () => boolean): Promise<number> {
  const start = performance.now();
  while (!isSo()) await sleep(5);
  return Math.round(performance.now() - start);
}

/** With that of the gits that it has run. */
function cpuSeconds({ pid }: ChildProcess): number {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1]?.split(' ') ?? [];
  return fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0) / 100;
}

async function measure(label: string, desk: Host, far: Host, links: ChildProcess[]): Promise<void> {
  const times: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    // So that a change does not always come at the same point between two polls.
    await sleep(round * 800);
    const id = ask(far, round);
    times.push(await msUntil(() => existsSync(join(desk.NEEDS_DIR, `needs/${id}.yaml`))));
    const before = new Set(readdirSync(join(desk.NEEDS_DIR, 'rulings')));
    needs(desk, ['rule', id, 'n']);
    const ruling = readdirSync(join(desk.NEEDS_DIR, 'rulings')).find((name) => !before.has(name));
    times.push(await msUntil(() => existsSync(join(far.NEEDS_DIR, `rulings/${ruling}`))));
  }
  const [first] = links as [ChildProcess];
  await sleep(8000);
  const cpu = cpuSeconds(first);
  await sleep(REST_S * 1000);
  const percent = ((cpuSeconds(first) - cpu) / REST_S) * 100;
  const mib = Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${first.pid}/status`, 'utf8'))?.[1]) / 1024;
  const arrives = `arrives in ${median(times)} ms, at worst ${Math.max(...times)}`;
  console.log(`${label}: ${arrives}; at rest ${percent.toFixed(2)}% of a core and ${mib.toFixed(0)} MiB`);
  await Promise.all(links.map((child) => child.kill() && once(child, 'exit')));
}

/** What the objects take: their own bytes, and the disk's blocks. */
function sizeOf(remote: string): { bytes: number; onDisk: number } {
  const paths = readdirSync(join(remote, 'objects'), { recursive: true, encoding: 'utf8' });
  const files = paths.map((path) => statSync(join(remote, 'objects', path))).filter((stats) => stats.isFile());
  const sum = (of: (stats: Stats) => number): number => files.reduce((total, stats) => total + of(stats), 0);
  return { bytes: sum(({ size }) => size), onDisk: sum(({ blocks }) => blocks * 512) };
}

/** Syncs as if the last push were minutes ago, so that the push limit holds nothing up. */
function syncMs(host: Host): number {
  rmSync(join(host.HOME, '.local/state/needs/pushes'), { recursive: true, force: true });
  return Math.round(timed(process.execPath, { args: [NEEDS, 'sync'] }, host).ms);
}

function growth(remote: string, host: Host): void {
  const packedBytes = (): number => {
    git('--git-dir', remote, 'gc', '--quiet', '--prune=now');
    return sizeOf(remote).bytes;
  };
  const each = (label: string, times: number, work: (number: number) => void): void => {
    const [packed, before] = [packedBytes(), sizeOf(remote)];
    for (let number = 1; number <= times; number++) work(number);
    const { bytes, onDisk } = sizeOf(remote);
    const added = [bytes - before.bytes, onDisk - before.onDisk, packedBytes() - packed];
    const [loose, blocks, afterGc] = added.map((total) => Math.round(total / times));
    console.log(`${label} adds ${loose} bytes (${blocks} in disk blocks), and ${afterGc} after gc`);
  };
  needs(host, ['tick']);
  each('A heartbeat', 6, (number) => needs({ ...host, ...minutesLater(16 * number) }, ['tick']));
  const times: number[] = [];
  each('An ask and its ruling', 6, (number) => {
    const id = ask(host, ROUNDS + number);
    times.push(syncMs(host));
    needs(host, ['rule', id, 'n']);
    times.push(syncMs(host));
  });
  const idle = median(Array.from({ length: 5 }, () => syncMs(host)));
  console.log(`A sync takes ${median(times)} ms with one record to push, and ${idle} ms with none`);
  const entries = new Map<string, number>();
  for (const path of git('--git-dir', remote, 'ls-tree', '-r', '-t', '--name-only', 'needs').split('\n'))
    entries.set(dirname(path), (entries.get(dirname(path)) ?? 0) + 1);
  console.log(`The largest folder has ${Math.max(...entries.values())} entries`);
}

async function main(): Promise<void> {
  const { dir } = new Machine(tenthOpen(SIZE));
  const remote = join(scratch, 'remote.git');
  git('init', '--quiet', '--bare', '--initial-branch=needs', remote);
  let key: string | undefined;
  const overGit = (name: string): Host => {
    const host = hostWith(name, undefined, dir);
    const args = [NEEDS, 'peer', 'add', `git+file://${remote}`, '--json'];
    const { ms, stdout } = timed(process.execPath, { args }, { ...host, NEEDS_GIT_KEY: key });
    console.log(`peer add takes ${Math.round(ms)} ms on ${key ? 'another' : 'the first'} host`);
    key = JSON.parse(stdout).key;
    return host;
  };
  const isWanted = (part: string): boolean => PARTS.length === 0 || PARTS.includes(part);
  if (isWanted('growth')) growth(remote, overGit('server'));
  if (isWanted('git')) {
    const [desk, cloud] = [overGit('desk'), overGit('cloud')];
    await measure('git', desk, cloud, [await link(desk), await link(cloud)]);
  }
  if (isWanted('folder')) {
    const mounted = hostWith('mounted', undefined, dir);
    const laptop = hostWith('laptop', mounted.NEEDS_DIR, dir);
    await measure('folder', laptop, mounted, [await link(laptop)]);
  }
}

void main();
