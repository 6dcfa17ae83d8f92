// The link over git and over a folder: how soon a change arrives, what rest costs, and how the repository grows.
// It reads /proc, so it needs Linux.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ASK } from './generate';
import { Machine, median, scratch, tenthOpen, timed } from './harness';

const SIZE = 10_000;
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

function growth(remote: string, host: Host): void {
  const packedBytes = (): number => {
    git('--git-dir', remote, 'gc', '--quiet', '--prune=now');
    const folder = join(remote, 'objects/pack');
    return readdirSync(folder).reduce((sum, name) => sum + readFileSync(join(folder, name)).length, 0);
  };
  const each = (label: string, times: number, work: (number: number) => void): void => {
    const before = packedBytes();
    for (let number = 1; number <= times; number++) work(number);
    console.log(`${label} adds ${Math.round((packedBytes() - before) / times)} bytes`);
  };
  needs(host, ['tick']);
  each('A heartbeat', 6, (number) => needs({ ...host, ...minutesLater(16 * number) }, ['tick']));
  each('An ask and its ruling', 6, (number) => {
    const id = ask(host, ROUNDS + number);
    needs(host, ['sync']);
    needs(host, ['rule', id, 'n']);
    needs(host, ['sync']);
  });
}

async function main(): Promise<void> {
  const { dir } = new Machine(tenthOpen(SIZE));
  const remote = join(scratch, 'remote.git');
  git('init', '--quiet', '--bare', '--initial-branch=needs', remote);
  git('--git-dir', remote, '--work-tree', dir, '-C', dir, 'add', 'needs', 'rulings');
  git('--git-dir', remote, '--work-tree', dir, 'commit', '--quiet', '--message', 'Records');
  const overGit = (name: string): Host => hostWith(name, `git+file://${remote}`, dir);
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
