import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { filesIn, ROOT } from './sandbox';

/** The files that sync makes equal. */
export function recordsIn(dir) {
  const isRecord = (file) =>
    /^(needs|rulings|board|sessions|hosts|marks)\/|^substates/.test(file) && !file.endsWith('.tmp');
  return Object.fromEntries(Object.entries(filesIn(dir)).filter(([file]) => isRecord(file)));
}

/** The environment of a process that dies, or whose disk fills, at its Nth change to the disk. */
export function stoppedAtStep(step, failWith = '') {
  const preload = JSON.stringify(join(ROOT, 'test/support/kill-at-step.cjs'));
  return { NODE_OPTIONS: `--require ${preload}`, KILL_AT_STEP: String(step), FAIL_WITH: failWith };
}

/** Spares a test the wait for each killed process's lock. That wait has a test of its own. */
export function dropLocks(...dirs) {
  for (const dir of dirs) rmSync(join(dir, 'locks'), { recursive: true, force: true });
}
