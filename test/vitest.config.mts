import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const root = fileURLToPath(new URL('..', import.meta.url));
const project = (name, include, rest = {}) => ({
  root,
  test: {
    name,
    include,
    setupFiles: ['test/support/lazy-source.ts'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    ...rest,
  },
});

/** The tests that start few processes, for `npm run test:quick`. Keep it under 30 s on two cores. */
const QUICK = [
  'test/*.test.ts',
  'test/domain/**/*.test.ts',
  'test/app/{evidence,setup}/*.test.ts',
  'test/faces/{terminal,tui,library}/*.test.ts',
  'test/faces/cli/{add,apply,check,rule,wait}.test.ts',
  'test/faces/hook/status-line.test.ts',
  'test/faces/mcp/*.test.ts',
  'test/safety/fuzz.test.ts',
  'test/store/{codec,changed-names}.test.ts',
];
/** These damage or deny a machine's caches, or mock a module, so they share nothing with other tests. */
const COLD = ['test/{safety,store}/**/*.test.ts', 'test/app/sync/*.test.ts'];

/** Test files share a worker's loaded modules, and sandboxes share V8's compiled code for the build. */
const shared = { isolate: false, env: { SHARED_CODE_CACHE: join(root, 'node_modules/.cache/needs-code') } };

export default defineConfig({
  root,
  test: {
    // The default is one fewer than the cores, but a worker spends most of its time waiting for a process or the disk.
    maxWorkers: availableParallelism() + 1,
    projects: [
      project('quick', QUICK, shared),
      project('unit', ['test/**/*.test.ts'], { ...shared, exclude: [...QUICK, ...COLD, 'test/{system,agents}/**'] }),
      project('cold', COLD, { exclude: QUICK }),
      project('system', ['test/system/**/*.test.ts']),
      project('bench', ['test/bench/link.ts'], { testTimeout: 1_800_000, disableConsoleIntercept: true }),
      project('agents', ['test/agents/**/*.test.ts'], { globalSetup: 'test/agents/clients.ts', testTimeout: 300_000 }),
    ],
  },
});
