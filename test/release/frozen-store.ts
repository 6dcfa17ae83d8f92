import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, sandbox } from '../support/sandbox';

export const FROZEN = join(ROOT, 'test/fixtures/format-1');
/** Just after the store's last write, when none of its records has expired. */
export const THAT_DAY = '2025-03-03T10:31:00Z';

export function preloading(...scripts) {
  return scripts.map((script) => `--require ${JSON.stringify(join(ROOT, 'test/release', script))}`).join(' ');
}

/**
 * A machine with a copy of the frozen store and a clock of its own. By default it is neither of the hosts that wrote
 * the store, so it looks for none of their files and processes.
 */
export function withFrozenStore({ now = THAT_DAY, host = 'reader' } = {}) {
  const box = sandbox({ host, env: { TEST_NOW: now, NODE_OPTIONS: preloading('clock.cjs') } });
  cpSync(FROZEN, box.store, { recursive: true });
  return box;
}
