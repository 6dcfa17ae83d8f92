import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import { fleetStatus } from '../../src/app/status/status';
import { hookEvent, type Machine, median } from './harness';

/** From the start of `needs answer` to the exit of the hook that held the dialog; and that hook's cost while it waits. */
export async function measureAnswer(machine: Machine, runs: number): Promise<{ ms: number; mib: number }> {
  const samples: { ms: number; mib: number }[] = [];
  const start = (args: string[]) => spawn(process.execPath, ['bin/needs.js', ...args], { env: machine.env });
  const openId = (): string | undefined =>
    fleetStatus(machine.context).sessions.flatMap(({ dialogs }) => dialogs.filter(({ answerable }) => answerable))[0]
      ?.id ?? undefined;
  for (let run = 0; run <= runs; run++) {
    const { args, input } = hookEvent('agent-0', 'PermissionRequest');
    const hook = start([...args, '--wait']);
    hook.stdin.end(input);
    while (!openId()) await pause(50);
    // Let it finish saving its code cache, as it will have by the time that a person has read the dialog.
    await pause(300);
    const kib = Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${hook.pid}/status`, 'utf8'))?.[1]);
    const id = openId() ?? '';
    const began = performance.now();
    const answer = once(start(['answer', id, 'allow']), 'exit');
    await once(hook, 'exit');
    samples.push({ ms: performance.now() - began, mib: kib / 1024 });
    await answer;
  }
  const warm = samples.slice(1);
  return { ms: median(warm.map(({ ms }) => ms)), mib: Math.max(...warm.map(({ mib }) => mib)) };
}
