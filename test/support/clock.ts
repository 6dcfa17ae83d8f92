import { join } from 'node:path';
import { ROOT } from './sandbox';

/** Options for a command on a machine whose clock is this far ahead. */
export function minutesLater(minutes, env = {}) {
  const TEST_NOW = new Date(Date.now() + minutes * 60_000).toISOString();
  return { env: { ...env, TEST_NOW, NODE_OPTIONS: `--require ${join(ROOT, 'test/release/clock.cjs')}` } };
}
