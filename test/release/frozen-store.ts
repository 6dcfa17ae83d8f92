import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, sandbox } from '../support/sandbox';

/** What the release wrote and offered. Nothing in this folder is ever changed. */
export const RELEASE = join(ROOT, 'test/release/ce294c5');
export const RELEASE_1_1 = join(ROOT, 'test/release/1.1.0');
export const FROZEN = join(RELEASE, 'store');
/** Just after the store's last write, when none of its records has expired. */
export const THAT_DAY = '2025-03-03T10:31:00Z';

export function preloading(...scripts) {
  return scripts.map((script) => `--require ${JSON.stringify(join(ROOT, 'test/release', script))}`).join(' ');
}

/**
 * A machine with a copy of the frozen store and a clock of its own. By default it is neither of the hosts that wrote
 * the store, so it looks for none of their files and processes.
 */
export function withFrozenStore({ now = THAT_DAY, host = 'reader', install = ROOT, store = FROZEN } = {}) {
  const box = sandbox({ host, install, env: { TEST_NOW: now, NODE_OPTIONS: preloading('clock.cjs') } });
  cpSync(store, box.store, { recursive: true });
  return box;
}
