import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const root = fileURLToPath(new URL('..', import.meta.url));
const project = (name, include, rest = {}) => ({
  root,
  test: { name, include, testTimeout: 120_000, hookTimeout: 120_000, ...rest },
});

export default defineConfig({
  root,
  test: {
    projects: [
      project('unit', ['test/**/*.test.ts'], { exclude: ['test/system/**', 'test/agents/**'] }),
      project('system', ['test/system/**/*.test.ts']),
      project('agents', ['test/agents/**/*.test.ts'], { globalSetup: 'test/agents/clients.ts', testTimeout: 300_000 }),
    ],
  },
});
