import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { openContext } from '../../src/app/startup/open-context';

/** One machine's store in a sandbox, with contexts for calling the operations in this process, on its own clock. */
export function replica(box, host, now = Date.now, dir = join(box.home, host)) {
  mkdirSync(dir, { recursive: true });
  const as = (env) => ({
    ...openContext({ env: { HOME: box.home, NEEDS_HOST: host, ...env }, cwd: box.project, dir }),
    now,
  });
  return { host, dir, person: as({}), agent: as({ NEEDS_SESSION: `agent-on-${host}` }) };
}
