import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { filesIn, ROOT, until } from './sandbox';

/** The files that sync makes equal. */
export function recordsIn(dir) {
  const isRecord = (file) =>
    /^(needs|rulings|board|sessions|hosts|marks)\/|^substates/.test(file) && !file.endsWith('.tmp');
  return Object.fromEntries(Object.entries(filesIn(dir)).filter(([file]) => isRecord(file)));
}

/** The value of NODE_OPTIONS that preloads a file of this folder. */
export function preloading(file) {
  return `--require ${JSON.stringify(join(ROOT, 'test/support', file))}`;
}

/** The environment of a process that dies, or whose disk fills, at its Nth change to the disk. */
export function stoppedAtStep(step, failWith = '') {
  return { NODE_OPTIONS: preloading('kill-at-step.cjs'), KILL_AT_STEP: String(step), FAIL_WITH: failWith };
}

/** A gate at which each process with this `env` waits, before its first call of that `fs` function. */
export function pausedBefore(box, call, name = 'gate') {
  const folder = join(box.home, name);
  mkdirSync(folder);
  const waiting = () => readdirSync(folder).length;
  return {
    env: { NODE_OPTIONS: preloading('pause-before.cjs'), PAUSE_BEFORE: call, GATE: folder },
    waiting,
    async openFor(count) {
      await until(() => waiting() === count);
      writeFileSync(join(folder, 'open'), '');
    },
  };
}

/** Spares a test the wait for each killed process's lock. That wait has a test of its own. */
export function dropLocks(...dirs) {
  for (const dir of dirs) rmSync(join(dir, 'locks'), { recursive: true, force: true });
}
