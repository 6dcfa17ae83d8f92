import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const root = fileURLToPath(new URL('..', import.meta.url));
const testsIn = (folder, names) => names.map((name) => `test/${folder}/${name}.test.ts`);

/** Add a file here when `npm test` nears three minutes on two cores, or if it needs more than Node and git. */
const SLOW = [
  'test/peers/**/*.test.ts',
  ...testsIn('allow', ['rules', 'same']),
  ...testsIn('app', [
    'notices/ntfy',
    'notices/what-matters',
    'outbox/every-carrier',
    'outbox/wake',
    'sync/histories',
    'sync/killed',
    'turn-check/place',
  ]),
  ...testsIn('clients', ['codex/async-form', 'codex/daemon', 'codex/unannounced', 'copilot/events', 'new-client']),
  ...testsIn('dialogs', ['mcp-forms', 'other-host']),
  ...testsIn('faces/cli', ['amend', 'doctor', 'launcher', 'setup*', 'sync']),
  ...testsIn('release', ['installation', 'surface']),
  ...testsIn('replies', ['its-question']),
  ...testsIn('safety', [
    'board-updates',
    'cache',
    'concurrency',
    'descendants',
    'fuzz',
    'interrupted',
    'limits',
    'links',
    'old-sessions',
    'outsider',
    'partial-view',
    'permissions',
    'plain-diffs',
    'pop',
    'refused-files',
    'reopening',
    'server-reads',
    'unknown-values',
  ]),
];
const SYSTEM = ['test/system/**/*.test.ts'];
const AGENTS = ['test/agents/**/*.test.ts'];

/** A test file is in `main`, which `npm test` runs, unless one of the other tiers names it or its folder. */
export const TIERS = {
  main: { include: ['test/**/*.test.ts'], exclude: [...SLOW, ...SYSTEM, ...AGENTS] },
  slow: { include: SLOW },
  system: { include: SYSTEM },
  agents: { include: AGENTS },
};

const project = (name, options) => ({
  root,
  test: { name, setupFiles: ['test/support/lazy-source.ts'], testTimeout: 120_000, hookTimeout: 120_000, ...options },
});

/** Sandboxes share V8's compiled code for the build. */
const env = { SHARED_CODE_CACHE: join(root, 'node_modules/.cache/needs-code') };

export default defineConfig({
  root,
  test: {
    // The default is one fewer than the cores, but a worker spends most of its time waiting for a process or the disk.
    maxWorkers: availableParallelism() + 1,
    projects: [
      // Its files share a worker's loaded modules, so a test that leaves a module mocked belongs in `slow`.
      project('main', { ...TIERS.main, env, isolate: false }),
      project('slow', { ...TIERS.slow, env }),
      project('system', { ...TIERS.system, env }),
      project('agents', { ...TIERS.agents, globalSetup: 'test/agents/clients.ts', testTimeout: 300_000 }),
      project('bench', { include: ['test/bench/link.ts'], testTimeout: 1_800_000, disableConsoleIntercept: true }),
    ],
  },
});
