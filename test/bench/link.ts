// `npm run bench:link`: a laptop linked to two servers through real sshds on loopback. It needs Linux's /proc.
// SIZE, RUNS and REST (in seconds) change its scale.
import { mkdirSync, readdirSync, readFileSync, watch } from 'node:fs';
import { loadavg } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { openContext } from '../../src/app/startup/open-context';
import { type Relay, relayTo } from '../support/relay';
import { type Sandbox, sandbox, until } from '../support/sandbox';
import { sshd } from '../support/sshd';
import { ASK, generate } from './generate';

const SIZE = Number(process.env.SIZE ?? 10_000);
const RUNS = Number(process.env.RUNS ?? 50);
const REST_S = Number(process.env.REST ?? 60);
const DELAY_MS = 100;

const say = (what: string, figure: string): void =>
  console.log(`${what}: ${figure}  (load ${loadavg()[0].toFixed(1)})`);

/** Never blocking, as the relays run in this process. */
async function ok(box: Sandbox, args: string[], options = {}): Promise<string> {
  const { status, stdout, stderr } = await box.start(args, options).done;
  expect(status, stderr + stdout).toBe(0);
  return stdout.trim();
}

async function timeSync(what: string, box: Sandbox, target: string, relay?: Relay): Promise<void> {
  const [start, bytes] = [performance.now(), relay?.bytes ?? 0];
  await ok(box, ['sync', target]);
  const carried = relay ? `, ${((relay.bytes - bytes) / 1024).toFixed(0)} KiB` : '';
  say(what, `${((performance.now() - start) / 1000).toFixed(1)} s${carried}`);
}

/** The next record that is new in a folder of the store. */
function arrival(box: Sandbox, folder: string): Promise<string> {
  const path = join(box.store, folder);
  mkdirSync(path, { recursive: true });
  const known = new Set(readdirSync(path));
  return new Promise((resolve) => {
    const watcher = watch(path, (_, name) => {
      if (!name || !/^[^.]+\.(yaml|json)$/.test(name) || known.has(name)) return;
      watcher.close();
      resolve(name.replace(/\.\w+$/, ''));
    });
  });
}

/** From the start of a command until `end`. */
async function timeUntil(samples: number[], end: Promise<unknown>, command: () => unknown): Promise<void> {
  const start = performance.now();
  const running = command();
  await end;
  samples.push(performance.now() - start);
  await running;
}

async function measureLatency(laptop: Sandbox, far: Sandbox, relay: Relay): Promise<void> {
  const [inward, outward]: number[][] = [[], []];
  const agent = { session: 'agent' };
  for (let run = 0; run <= RUNS; run++) {
    const asked = arrival(laptop, 'needs');
    const input = JSON.stringify({ ...ASK, title: `Page list ${run} after ${relay.delayMs} ms?` });
    await timeUntil(inward, asked, () => ok(far, ['add', '--from', '-'], { ...agent, input }));
    const id = await asked;
    const waiting = ok(far, ['wait', id], agent);
    await sleep(300);
    await timeUntil(outward, waiting, () => ok(laptop, ['rule', id, 'y']));

    const shown = arrival(laptop, 'dialogs');
    const event = { session_id: 'held', hook_event_name: 'PermissionRequest', cwd: far.project, tool_name: 'Bash' };
    const hook = {
      input: JSON.stringify({ ...event, tool_input: { command: `make ${run} ${relay.delayMs}` } }),
      env: { CLAUDE_PID: String(process.pid) },
    };
    let held = Promise.resolve('');
    await timeUntil(inward, shown, () => {
      held = ok(far, ['hook', 'claude', '--wait'], hook);
    });
    const dialog = await shown;
    await sleep(300);
    await timeUntil(outward, held, () => ok(laptop, ['answer', dialog, 'allow']));
    expect(await held).toContain('allow');
  }
  for (const [what, samples] of Object.entries({ 'add or dialog': inward, 'rule or answer': outward })) {
    // The first run of each command makes its code cache.
    const sorted = samples.slice(2).sort((a, b) => a - b);
    const at = (share: number): string => sorted[Math.ceil(share * sorted.length) - 1].toFixed(0);
    say(`${what}, ${relay.delayMs} ms of delay`, `median ${at(0.5)} ms, 99 in 100 ${at(0.99)} ms`);
  }
}

function usage(pid: number): { cpuMs: number; mib: number } {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  const kib = Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]);
  return { cpuMs: 10 * (Number(fields[11]) + Number(fields[12])), mib: kib / 1024 };
}

async function measureRest(pids: Record<string, number>, relay: Relay): Promise<void> {
  const [before, bytes] = [Object.values(pids).map(usage), relay.bytes];
  await sleep(REST_S * 1000);
  Object.entries(pids).forEach(([name, pid], at) => {
    const { cpuMs, mib } = usage(pid);
    say(
      `at rest, ${name}`,
      `${((cpuMs - before[at].cpuMs) / REST_S / 10).toFixed(2)}% of a core, ${mib.toFixed(0)} MiB`,
    );
  });
  say('at rest, one connection', `${((relay.bytes - bytes) / REST_S).toFixed(0)} bytes a second`);
}

test(`a link between three hosts of ${SIZE} needs`, async () => {
  const [laptop, gpu1, gpu2] = ['laptop', 'gpu1', 'gpu2'].map((host) => sandbox({ host }));
  const servers = [await sshd(gpu1), await sshd(gpu2)];
  const relays = [await relayTo(servers[0].port), await relayTo(servers[1].port)];
  for (const [at, server] of servers.entries()) server.admit(laptop, { port: relays[at].port });
  mkdirSync(gpu1.store);
  generate(openContext({ env: { ...gpu1.env, NEEDS_SESSION: 'earlier' }, cwd: gpu1.project }), SIZE, SIZE / 10);

  await timeSync('first sync, from ssh', laptop, 'ssh://gpu1', relays[0]);
  relays[1].delayMs = DELAY_MS;
  await timeSync(`first sync, to ssh with ${DELAY_MS} ms of delay`, laptop, 'ssh://gpu2', relays[1]);
  relays[1].delayMs = 0;
  await timeSync('first sync, from a folder', sandbox({ host: 'spare' }), gpu1.store);
  for (const host of ['gpu1', 'gpu2']) await ok(laptop, ['peer', 'add', host]);
  await timeSync('sync over ssh, nothing to do', laptop, 'ssh://gpu1', relays[0]);

  const link = laptop.start(['link']);
  await until(async () => JSON.parse(await ok(laptop, ['peer', 'list', '--json'])).peers.every(({ live }) => live));
  await sleep(15_000);
  const isServing = (pid: number): boolean => /^node\0.*serve-peer/s.test(readFileSync(`/proc/${pid}/cmdline`, 'utf8'));
  await measureRest({ link: link.child.pid, 'serving end': servers[0].sessionPids().findLast(isServing) }, relays[0]);
  const [asked, before] = [arrival(laptop, 'needs'), relays[0].bytes];
  await ok(gpu1, ['add', '--from', '-'], { session: 'first', input: JSON.stringify(ASK) });
  await asked.then(() => sleep(500));
  say('one ask on the wire', `${relays[0].bytes - before} bytes`);
  for (const delayMs of [0, DELAY_MS]) {
    for (const relay of relays) relay.delayMs = delayMs;
    await measureLatency(laptop, gpu1, relays[0]);
  }
});
